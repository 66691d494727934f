/** Unless a process asks for better, Windows wakes a sleeping thread only this often. */
const TIMER_STEP_MS = 15.625;
const FEWEST_GAPS = 4;
const MOST_GAPS = 256;
/** Every system wakes V8's sampler somewhat late, which is not worth a word. */
const NOTABLY_SLOWER = 1.5;

/**
 * The interval at which V8 really sampled a thread on Windows. The log names the one that was asked
 * for, but its sampler sleeps with `Sleep`, which lasts until the timer's next step.
 */
export class WindowsPace {
  /** In milliseconds. Until it has been measured, what the usual timer would give. */
  interval: number;
  private readonly gaps: number[] = [];
  private lastTick = -Infinity;

  constructor(private readonly asked: number) {
    this.interval = Math.ceil(asked / TIMER_STEP_MS) * TIMER_STEP_MS;
  }

  /** The measured interval, if that is notably longer than the one that was asked for. */
  get slowerInterval(): number | undefined {
    return this.gaps.length >= FEWEST_GAPS && this.interval > this.asked
      ? this.interval
      : undefined;
  }

  noteTick(time: number): void {
    const { gaps, asked } = this;
    const gap = time - this.lastTick;
    this.lastTick = time;
    // A longer gap is a wait, of which some versions of V8 log nothing.
    if (gaps.length === MOST_GAPS || gap > asked + 2 * TIMER_STEP_MS) {
      return;
    }
    gaps.push(gap);
    if (gaps.length >= FEWEST_GAPS) {
      const median = gaps.sort((a, b) => a - b)[gaps.length >> 1];
      this.interval = median > NOTABLY_SLOWER * asked ? Math.round(median * 10) / 10 : asked;
    }
  }
}
