import { setFlagsFromString } from 'node:v8';

/** V8 reads these as a thread starts. Threads that run already go on logging their code. */
const FLAGS = ['prof', 'prof-cpp', 'log'];

/**
 * A thread that starts during `start` writes no log and is not interrupted for ticks. `start` must
 * wait until the thread runs. Only for a process whose flags include `--prof`.
 */
export function withoutOwnLog(start: () => void): void {
  FLAGS.forEach((flag) => setFlagsFromString(`--no-${flag}`));
  try {
    start();
  } finally {
    FLAGS.forEach((flag) => setFlagsFromString(`--${flag}`));
  }
}
