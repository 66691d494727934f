import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Invocation } from '../launchers/launcher';
import { isNodeExecutable } from '../command/find-program';
import { Injector } from './injector';
import { NoteWriter } from './notes';
import { FIRST_PRELOAD, type Payload, type ReachSettings } from './reach-settings';

const OTHERS_READ = 0o004;
const OTHERS_ENTER = 0o001;

/** The invocation that brings a collector's payload to every Node process and thread of `program`. */
export function reachProgram(
  program: Invocation,
  wanted: Payload & Pick<ReachSettings, 'folder' | 'log'>,
): Invocation {
  const user = process.geteuid?.();
  // Only root can turn into another user and keep its environment.
  const isAlwaysReadable = user !== 0 || isOpenToAll(FIRST_PRELOAD, OTHERS_READ);
  const settings = { ...wanted, user, isAlwaysReadable };
  const injector = new Injector(settings, new NoteWriter(wanted.folder));
  const reached = injector.rewrite(program);
  // Node needs the shim only for what native code starts, such as node-pty.
  const wantsShim = isNodeExecutable(program.command[0]) && process.platform !== 'win32';
  return wantsShim ? injector.withShim(reached) : reached;
}

function isOpenToAll(path: string, right: number): boolean {
  const parent = dirname(path);
  const isOpen = (statSync(path).mode & right) !== 0;
  return isOpen && (parent === path || isOpenToAll(parent, OTHERS_ENTER));
}
