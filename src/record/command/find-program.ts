import { existsSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import which from 'which';
import type { Surroundings } from '../launchers/launcher';
import { spellingIn } from './environment';

/** The full path of what a shell would start for a command's first word. */
export function findProgram(program: string, surroundings: Surroundings): string | undefined {
  const { env } = surroundings;
  return search(program, surroundings, env[spellingIn(env, 'PATHEXT')]);
}

/** The same for `child_process.spawn`, which on Windows passes over batch files. */
export function findExecutable(program: string, surroundings: Surroundings): string | undefined {
  return search(program, surroundings, '.com;.exe');
}

export function isNodeExecutable(path: string): boolean {
  return /^node(js)?[-\d]*(\.exe)?$/i.test(basename(path));
}

/** Only Windows uses `endings`. */
function search(program: string, surroundings: Surroundings, endings?: string): string | undefined {
  const { cwd = '' } = surroundings;
  const folders = basename(program) === program ? foldersToSearch(surroundings) : [''];
  // `which` tries each ending as it is given first, and only then in lower case.
  const options = {
    nothrow: true,
    pathExt: (endings ?? '.com;.exe;.bat;.cmd').toLowerCase(),
  } as const;
  for (const folder of folders) {
    // A relative folder on the PATH counts from where the program starts.
    const path = resolve(cwd, folder, program);
    // `which` throws an error for each miss, which tripled the cost of a recorded program's `spawn`.
    const found = (process.platform === 'win32' || existsSync(path)) && which.sync(path, options);
    if (found) {
      return found;
    }
  }
  return undefined;
}

function foldersToSearch({ cwd, env }: Surroundings): string[] {
  const onPath = (env[spellingIn(env, 'PATH')] ?? process.env.PATH)?.split(delimiter) ?? [];
  if (process.platform !== 'win32') {
    return onPath;
  }
  // Windows looks in a program's working folder first, unless it is told not to, and allows quotes.
  const skipsCwd = cwd === undefined || 'NoDefaultCurrentDirectoryInExePath' in process.env;
  const unquoted = onPath.filter(Boolean).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  return skipsCwd ? unquoted : [cwd, ...unquoted];
}
