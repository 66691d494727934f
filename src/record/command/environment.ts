import { delimiter } from 'node:path';

/** Windows takes `Path` and `PATH` for one variable, but a copy of its environment does not. */
export function spellingIn(env: NodeJS.ProcessEnv, name: string): string {
  const isSame = (other: string): boolean => other.toUpperCase() === name.toUpperCase();
  return process.platform === 'win32' ? (Object.keys(env).find(isSame) ?? name) : name;
}

export function withFirstOnPath(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const name = spellingIn(env, 'PATH');
  return { ...env, [name]: [folder, env[name]].filter(Boolean).join(delimiter) };
}
