/**
 * The Node processes of a recording that run at this moment, on Windows.
 *
 * Windows hands an ended process's id on within seconds, so an id alone proves nothing. Each process
 * holds a file open that Windows removes when it ends, however it ends. While the file is there,
 * the id in its name is still that process's.
 */
import { constants, mkdirSync, openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../attempt';

/** libuv's `UV_FS_O_TEMPORARY`, which Node passes on but has no name for. */
const DELETE_ON_CLOSE = 0x40;

/** A folder of its own, since the recorder holds the recording's other files open. */
function rollIn(folder: string): string {
  return join(folder, 'running');
}

/** Puts this process on the roll for the rest of its life. Does nothing on other systems. */
export function signRoll(folder: string): void {
  if (process.platform === 'win32') {
    attempt(() => mkdirSync(rollIn(folder)));
    const flags = constants.O_CREAT | constants.O_WRONLY | DELETE_ON_CLOSE;
    attempt(() => openSync(join(rollIn(folder), String(process.pid)), flags));
  }
}

export function readRoll(folder: string): number[] {
  const names = attempt(() => readdirSync(rollIn(folder))) ?? [];
  return names.filter((name) => /^[1-9]\d*$/.test(name)).map(Number);
}
