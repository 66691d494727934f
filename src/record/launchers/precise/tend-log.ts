import { existsSync, ftruncateSync } from 'node:fs';
import { setInterval, clearInterval } from 'node:timers';
import { setFlagsFromString } from 'node:v8';
import { attempt } from '../../attempt';
import { endMarkIn } from './locked-logs';
import type { OwnLog } from './own-log';

const CHECK_MS = 1000;
/** V8 reads each of these anew for every record. */
const LOGGING_FLAGS = ['prof', 'prof-cpp', 'log-deopt', 'log-source-code', 'log-code', 'log'];

export interface TendedLog {
  log: OwnLog;
  folder: string;
  /** The descriptor of the file of V8's traces, which no one reads. */
  traces: number | undefined;
  onSilent(): void;
}

/** Looks after a process's logging once a second, for as long as its event loop turns. */
export function tendLog(tended: TendedLog): void {
  const { log, folder, traces } = tended;
  let wasGone = false;
  let lastSize = log.size;
  const check = (): void => {
    if (traces !== undefined) {
      ftruncateSync(traces);
    }
    // A recorder that is still at work puts its folder back before the next check.
    const isGone = log.isRemoved && !existsSync(folder);
    if (isGone && wasGone) {
      clearInterval(timer);
      stopLogging();
    } else if (!isGone && log.size === lastSize && log.isSilent) {
      tended.onSilent();
    }
    wasGone = isGone;
    lastSize = log.size;
  };
  const timer = setInterval(() => attempt(check), CHECK_MS).unref();
}

/** All that can be done for a log that Windows has locked: to end it with the recording. */
export function tendLockedLog(folder: string): void {
  const timer = setInterval(() => {
    if (existsSync(endMarkIn(folder))) {
      clearInterval(timer);
      stopLogging();
    }
  }, CHECK_MS).unref();
}

function stopLogging(): void {
  LOGGING_FLAGS.forEach((flag) => setFlagsFromString(`--no-${flag}`));
}
