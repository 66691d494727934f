import { now } from '../thread-clock';
import type { WaitSampler } from './wait-sampler';
import { microseconds, type WaitWriter } from './wait-writer';

/** At this rate, the hooks and the looks at the stack take about a fifth of a thread's time. */
const BUSY_PROMISES_PER_SECOND = 100_000;
/** Fewer than this cost too little to mention, however fast they come. */
const FEWEST_BUSY_PROMISES = 30_000;

/** Tells the journal when measuring has been a burden, and what was done about it. */
export class LoadReporter {
  private lastTime = now();
  private lastCount = 0;
  private busyPromises = 0;
  private busyMs = 0;
  private lastSampled = '';

  constructor(
    private readonly writer: WaitWriter,
    private readonly sampler: WaitSampler,
  ) {}

  report(promiseCount: number): void {
    const time = now();
    const [promises, ms] = [promiseCount - this.lastCount, time - this.lastTime];
    this.lastCount = promiseCount;
    this.lastTime = time;
    if (1000 * promises > BUSY_PROMISES_PER_SECOND * ms) {
      this.busyPromises += promises;
      this.busyMs += ms;
      if (this.busyPromises >= FEWEST_BUSY_PROMISES) {
        const promisesPerSecond = Math.round((1000 * this.busyPromises) / this.busyMs);
        this.writer.write({ type: 'busy', promisesPerSecond });
      }
    }
    this.reportSampling();
  }

  private reportSampling(): void {
    const { since, sparsestOneIn: oneIn } = this.sampler;
    const longestMissed = microseconds(this.sampler.longestMissed);
    const state = `${oneIn} ${longestMissed}`;
    if (since !== undefined && state !== this.lastSampled) {
      this.lastSampled = state;
      this.writer.write({ type: 'sampled', since: microseconds(since), oneIn, longestMissed });
    }
  }
}
