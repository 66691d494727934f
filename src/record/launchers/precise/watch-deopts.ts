import * as fs from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { attempt } from '../../attempt';
import { logEvent } from './log-event';

/** With such a flag the program wants V8's traces for itself. */
const OWN_TRACES = /^--(trace[-_](opt|deopt|osr|turbo|maglev|baseline)|print[-_]|redirect[-_]code)/;
/** V8 aborts if it cannot open the file of traces, and a real program can use up this many files. */
const LOW_LIMIT_OF_OPEN_FILES = 4096;

/**
 * Has V8 log deoptimisations in this process, if that is safe, and gives the descriptor of the file
 * that takes their traces, if there is one.
 *
 * V8 also prints each one, to stdout unless it is given a regular file. It opens that file anew each
 * time, and aborts if it cannot. So the file is one without a name, reached as `/dev/fd/N`: no one
 * can remove it, and it can be opened after the program has dropped its privileges.
 */
export function watchDeopts(folder: string): number | undefined {
  if (process.execArgv.some((flag) => OWN_TRACES.test(flag)) || mayRunOutOfFiles()) {
    return undefined;
  }
  if (process.platform === 'win32') {
    // V8 opens a file unshared there, so a second thread would abort. Any number can open this one.
    logDeopts('NUL');
    return undefined;
  }
  const name = join(folder, `${process.pid}.traces`);
  const descriptor = fs.openSync(name, 'a');
  fs.unlinkSync(name);
  fs.fchmodSync(descriptor, 0o666);
  const path = `/dev/fd/${descriptor}`;
  fs.closeSync(fs.openSync(path, 'a'));
  logDeopts(path);
  return descriptor;
}

function logDeopts(traces: string): void {
  for (const flag of [`redirect-code-traces-to=${traces}`, 'redirect-code-traces', 'log-deopt']) {
    setFlagsFromString(`--${flag}`);
  }
  logEvent({ type: 'watching-deopts' });
}

function mayRunOutOfFiles(): boolean {
  const limits = attempt(() => fs.readFileSync('/proc/self/limits', 'utf8')) ?? '';
  return Number(/^Max open files +(\d+)/m.exec(limits)?.[1]) <= LOW_LIMIT_OF_OPEN_FILES;
}
