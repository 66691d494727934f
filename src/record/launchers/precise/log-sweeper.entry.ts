// A process that outlives its recording stops V8's log itself, but only when its event loop turns.
// Until then it writes to a file without a name, which no one would see grow. This keeps such files
// empty. Each argument is the id of a process, whose log is the descriptor in the same place.
import { fstatSync, ftruncateSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { isRunning } from '../../processes/process-list';

const FIRST_DESCRIPTOR = 3;
const SWEEP_EVERY_MS = 1000;
/** A log that stays the same for this many sweeps has been stopped by its process. */
const QUIET_SWEEPS = 30;

async function sweep(descriptor: number, pid: number): Promise<void> {
  let lastSize = 0;
  for (let quiet = 0; quiet < QUIET_SWEEPS && isRunning(pid); quiet++) {
    const { nlink, size } = fstatSync(descriptor);
    quiet = size === lastSize ? quiet : 0;
    lastSize = size;
    // A log that still has its name is yet to be saved or recovered.
    if (nlink === 0) {
      ftruncateSync(descriptor);
      lastSize = 0;
    }
    await delay(SWEEP_EVERY_MS);
  }
}

process.argv.slice(2).forEach((pid, index) => void sweep(FIRST_DESCRIPTOR + index, Number(pid)));
