import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { basename, format, parse, resolve } from 'node:path';
import { attempt } from '../attempt';

/** A name that Heatline chose ends in its time, and perhaps a number. */
const CHOSEN_NAME = /-\d{8}-\d{6}(-\d+)?\.heatline$/;

const reserved: string[] = [];

/**
 * Such as `server-20260314-091500.heatline`, in the current folder. The name is reserved, and so
 * are its numbered forms if it `isSeries`. A recording that finds it taken moves a second on,
 * because a number would make it look like a part of the other's series.
 */
export function defaultRunPath(command: string[], isSeries = false): string {
  const script = command.find((word) => /\.[cm]?[jt]sx?$/.test(word));
  const words = script ? [parse(script).name] : [basename(command[0]), ...command.slice(1, 3)];
  const subject = words.join('-').replace(/[^\p{L}\p{N}]+/gu, '-');
  const stem = subject.slice(0, 40).replace(/^-|-$/g, '') || 'run';
  for (let time = Date.now(); ; time += 1000) {
    const path = `${stem}-${stampOf(new Date(time))}.heatline`;
    if (reserve(isSeries ? numberedPath(path, 1) : path)) {
      return path;
    }
  }
}

function stampOf(time: Date): string {
  const localTime = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
  return localTime.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

/** `run.heatline` and 2 give `run-2.heatline`. */
export function numberedPath(path: string, number: number): string {
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}-${number}`, ext });
}

/** Where to save a recording that was meant for `path`, without replacing another. */
export function reserveUnusedPath(path: string): string {
  let candidate = path;
  for (let number = 2; !reserve(candidate); number++) {
    candidate = numberedPath(path, number);
  }
  return candidate;
}

/** For a folder that another program creates, and so cannot be reserved. */
export function unusedPath(path: string): string {
  let candidate = path;
  for (let number = 2; existsSync(candidate); number++) {
    candidate = numberedPath(path, number);
  }
  return candidate;
}

/** A recorder that was killed leaves its reservation. An empty file of the user's is not one. */
export function releaseLeftReservation(path: string): void {
  if (CHOSEN_NAME.test(path)) {
    removeIfEmpty(path);
  }
}

/**
 * Takes a name by creating an empty file, which only one process can do. False if it was taken.
 * Unless a run has replaced the file by then, it is removed when this process exits.
 */
function reserve(path: string): boolean {
  try {
    closeSync(openSync(path, 'wx'));
  } catch (error) {
    // Any other cause holds for every name, and `checkOutput` explains it.
    return (error as NodeJS.ErrnoException).code !== 'EEXIST';
  }
  if (reserved.length === 0) {
    process.once('exit', () => reserved.forEach(removeIfEmpty));
  }
  reserved.push(resolve(path));
  return true;
}

function removeIfEmpty(path: string): void {
  attempt(() => statSync(path).size === 0 && rmSync(path));
}
