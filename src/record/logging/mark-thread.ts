import { readlinkSync } from 'node:fs';
import Module from 'node:module';
import { basename } from 'node:path';
import { Script } from 'node:vm';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { THREAD_MARK_PREFIX, type ThreadMark } from '../../formats/v8-log/folder/thread-mark';
import { isStarter } from '../command/starters';
import { entryOf, processName, workerName } from '../command/thread-names';

const GIVEN_NAME = 'heatline.workerName';

/** Writes into this thread's log whose it is. Samples from before the mark are not the program's. */
export function markThread(logFlags: string[]): void {
  const mark: ThreadMark = {
    name: threadName(),
    process: processName(process.argv),
    pid: process.pid,
    entry: entryOf(process.argv),
    thread: threads.threadId,
    tid: kernelThreadId(),
    isStarter: isStarter(process.argv),
    nodeVersion: process.version,
    // Of Heatline's own flags, only those that turn something off bear on how the program ran.
    nodeFlags: [...logFlags.filter((flag) => flag.startsWith('--no-')), ...process.execArgv],
    monotonicTime: Number(process.hrtime.bigint()) / 1e6,
  };
  new Script('', { filename: THREAD_MARK_PREFIX + JSON.stringify(mark) });
}

/** A worker learns its file after the preloads, right before Node looks up `runMain` to run it. */
export function onceWorkerHasItsFile(callback: () => void): void {
  const property = Object.getOwnPropertyDescriptor(Module, 'runMain');
  const restore = (value: unknown): void =>
    void Object.defineProperty(Module, 'runMain', { ...property, value });
  Object.defineProperty(Module, 'runMain', {
    set: restore,
    get(): unknown {
      restore(property?.value);
      callback();
      return property?.value;
    },
  });
}

/** An older Node does not tell a worker the name that it was given, so its parent does. */
export function passOnWorkerNames(): void {
  if ('threadName' in threads) {
    return;
  }
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, args: [unknown, WorkerOptions?], subclass) {
      const name = args[1]?.name;
      // A worker copies this data as it is made.
      threads.setEnvironmentData(GIVEN_NAME, typeof name === 'string' ? name : '');
      return Reflect.construct(Worker, args, subclass) as object;
    },
  });
}

function threadName(): string {
  if (threads.isMainThread) {
    return 'main';
  }
  const given =
    (threads as { threadName?: string }).threadName ??
    (threads.getEnvironmentData(GIVEN_NAME) as string | undefined);
  const detail = given && given !== 'WorkerThread' ? given : basename(process.argv[1] ?? '');
  return workerName(threads.threadId, detail);
}

function kernelThreadId(): number | undefined {
  try {
    return Number(basename(readlinkSync('/proc/thread-self')));
  } catch {
    return undefined; // Not Linux.
  }
}
