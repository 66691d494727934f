import { realpathSync } from 'node:fs';

const PACKAGE_MANAGER = /[\\/](np[mx]-cli|corepack|yarn(-[\d.]+)?|pnp[mx]|np[mx])\.[cm]?js$/;
const TSX_COMMAND = /[\\/]tsx[\\/]dist[\\/]cli\.[cm]js$/;
/** With these commands, a package manager is itself the program of interest. */
const OWN_WORK = ['install', 'i', 'ci', 'add', 'update', 'audit', 'ls', 'list', 'pack', 'dedupe'];

/** Whether a process with this `process.argv` only starts the program, and is best left out. */
export function isLauncher([, script, command]: string[]): boolean {
  let path: string;
  try {
    path = realpathSync(script);
  } catch {
    return false; // Such as `node -e`.
  }
  return TSX_COMMAND.test(path) || (PACKAGE_MANAGER.test(path) && !OWN_WORK.includes(command));
}
