import { readlinkSync } from 'node:fs';
import Module from 'node:module';
import { basename } from 'node:path';
import { Script } from 'node:vm';
import * as threads from 'node:worker_threads';
import { THREAD_MARK_PREFIX, type ThreadMark } from '../../formats/v8-log/thread-mark';
import { isLauncher } from '../launchers';
import { processName, workerName } from '../thread-names';

/** Writes into this thread's log whose it is. Samples from before the mark are not the program's. */
export function markThread(logFlags: string[]): void {
  const mark: ThreadMark = {
    name: threadName(),
    process: processName(process.argv),
    pid: process.pid,
    tid: kernelThreadId(),
    isLauncher: isLauncher(process.argv),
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

function threadName(): string {
  if (threads.isMainThread) {
    return 'main';
  }
  const given = (threads as { threadName?: string }).threadName;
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
