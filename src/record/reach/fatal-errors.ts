/**
 * Which uncaught error ended a program. Its output cannot tell: an error that was caught and logged
 * looks the same there, and in a terminal the recorder does not see the output at all.
 */
import type * as Util from 'node:util';
import { allTracks } from '../../model/measurements';
import type { Profile } from '../../model/profile';
import { attempt } from '../attempt';
import { NoteKind, readNotes, type NoteWriter } from './notes';

type FatalHandler = (this: unknown, error: unknown, ...rest: unknown[]) => unknown;

const LONGEST_TEXT = 200;
/** Node's own after an uncaught error, and after a second one in its listener. */
const FATAL_EXIT_CODES = [1, 7];

/** Notes each uncaught error of this process. It adds no listener, which the program could see. */
export function noteUncaughtErrors(notes: NoteWriter): void {
  const internals = process as unknown as { _fatalException: FatalHandler };
  const original = internals._fatalException;
  let count = 0;
  internals._fatalException = function (error, ...rest) {
    const id = `${process.pid} ${++count}`;
    // First, because a listener that calls `process.exit` never returns here.
    notes.write(NoteKind.Uncaught, `${id} ${attempt(() => describeThrown(error)) ?? ''}`);
    const isHandled = original.call(this, error, ...rest);
    if (isHandled) {
      notes.write(NoteKind.Survived, id);
    }
    return isHandled;
  };
}

function describeThrown(thrown: unknown): string {
  const { inspect, types } = module.require('node:util') as typeof Util;
  const text = types.isNativeError(thrown)
    ? Error.prototype.toString.call(thrown)
    : `Uncaught ${inspect(thrown, { depth: 0, breakLength: Infinity, customInspect: false })}`;
  const [firstLine] = text.split(/[\r\n]/, 1);
  return firstLine.length > LONGEST_TEXT ? `${firstLine.slice(0, LONGEST_TEXT)}…` : firstLine;
}

/** `undefined` unless it is sure. Call it before the recording's folder is removed. */
export function findFatalError(
  folder: string,
  command: { pid: number; exitCode: number },
  profile: Profile,
): string | undefined {
  const survived = readNotes(folder, NoteKind.Survived);
  const fatal = new Map<number, string>();
  for (const note of readNotes(folder, NoteKind.Uncaught)) {
    const [pid, count, ...words] = note.split(' ');
    if (!survived.has(`${pid} ${count}`)) {
      fatal.set(Number(pid), words.join(' '));
    }
  }
  if (fatal.has(command.pid) || !FATAL_EXIT_CODES.includes(command.exitCode)) {
    return fatal.get(command.pid) || undefined;
  }
  // A process can die before its first sample.
  const deciding = lastOutermostProcess(profile) ?? [...fatal.keys()].at(-1);
  return (deciding !== undefined && fatal.get(deciding)) || undefined;
}

/**
 * Under npm or a shell, the process whose exit code is the command's. In `node a.js && node b.js`,
 * where b forks c, that is b: c started while b ran, so b had the last word on its death.
 */
function lastOutermostProcess({ threads, measurements }: Profile): number | undefined {
  const lives = allTracks({ measurements }).flatMap(({ thread, samples: { time } }) => {
    const { pid } = threads[thread];
    return time?.length ? { pid, start: time[0], end: time[time.length - 1] } : [];
  });
  let outermost: (typeof lives)[number] | undefined;
  for (const life of lives.sort((a, b) => a.start - b.start)) {
    if (!outermost || life.start > outermost.end) {
      outermost = life;
    }
  }
  return outermost?.pid;
}
