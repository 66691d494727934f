import { basename, resolve } from 'node:path';
import which from 'which';
import type { Surroundings } from './collector';
import { spellingIn } from './environment';

/** The full path of what a command's first word would start. */
export function findProgram(program: string, { cwd = '', env }: Surroundings): string | undefined {
  const isPath = basename(program) !== program;
  const options = { path: env[spellingIn(env, 'PATH')], nothrow: true } as const;
  const found = which.sync(isPath ? resolve(cwd, program) : program, options);
  return found === null ? undefined : resolve(found);
}

export function isNodeExecutable(path: string): boolean {
  return /^node(js)?[-\d]*(\.exe)?$/i.test(basename(path));
}
