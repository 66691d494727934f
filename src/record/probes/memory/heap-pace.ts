/** How often V8's heap sampler samples, and how often it is read. */
import type { PackedHeap } from '../../../formats/recording/memory/packed-heap';
import { NONE } from '../../../model/profile';

export interface Round {
  heap: PackedHeap;
  intervalBytes: number;
  /** From the reading before. */
  spanMs: number;
  /** How long the reading held the thread up, its collection included. */
  tookMs: number;
}

export interface HeapPace {
  /** The mean number of bytes between two samples. */
  readonly intervalBytes: number;
  /** The least time from one reading to the next. */
  readonly periodMs: number;
  /** Call it before the sampler is started again. Only then may the interval change. */
  startRound(): void;
  learn(round: Round): void;
}

const SHORTEST_PERIOD_MS = 200;
/** Readings grow rarer with the age of the recording, so that a long one stays small. */
const PERIOD_PER_AGE = 1 / 100;

/** The sampler is never restarted, since it would forget what is alive. */
export class RetainedPace implements HeapPace {
  /** A megabyte is 128 samples, and so is known to within about a tenth. */
  readonly intervalBytes = 8192;
  periodMs = SHORTEST_PERIOD_MS;
  private ageMs = 0;

  startRound(): void {}

  /** Readings take at most a tenth of the time. */
  learn({ spanMs, tookMs }: Round): void {
    this.ageMs += spanMs;
    this.periodMs = Math.max(SHORTEST_PERIOD_MS, 10 * tookMs, PERIOD_PER_AGE * this.ageMs);
  }
}

const LEAST_INTERVAL_BYTES = 8192;
const FIRST_INTERVAL_BYTES = 24_576;
const INTERVAL_BYTES_WITHOUT_TICKS = 65_536;
const MOST_INTERVAL_BYTES = 524_288;
/** The sampler holds its samples until a reading, so this bounds its memory. */
const LONGEST_PERIOD_MS = 2000;
/** What a sample costs, with its reading, and each frame of its stack. Measured on Node 24. */
const SAMPLE_MS = 0.004;
const FRAME_MS = 0.0003;
/** Lines come from the ticks that fall in the sampler, so it is given this share of the CPU time. */
const SAMPLER_SHARE = 0.12;
/** It gets more until the samples are enough to tell lines apart within a few points. */
const EARLY_SAMPLER_SHARE = 0.25;
const EARLY_SAMPLES = 120_000;
/** A longer interval is tried if objects too large for the present one have this share of the bytes. */
const NOTABLE_LARGE_SHARE = 0.1;
/** With fewer, a longer interval would leave too few ticks. */
const ENOUGH_SAMPLES_PER_MS = 4;

export class AllocationPace implements HeapPace {
  intervalBytes: number;
  periodMs = SHORTEST_PERIOD_MS;
  private nextIntervalBytes: number;
  private leastBytes: number;
  private ageMs = 0;
  private samplesSoFar = 0;
  private usedCpu = process.cpuUsage();

  /** `wantsTicks` only holds inside the recorded process. Bytes by function need few samples. */
  constructor(private readonly wantsTicks: boolean) {
    this.leastBytes = wantsTicks ? LEAST_INTERVAL_BYTES : INTERVAL_BYTES_WITHOUT_TICKS;
    this.intervalBytes = Math.max(this.leastBytes, FIRST_INTERVAL_BYTES);
    this.nextIntervalBytes = this.intervalBytes;
  }

  startRound(): void {
    this.intervalBytes = this.nextIntervalBytes;
  }

  learn({ heap, intervalBytes, spanMs, tookMs }: Round): void {
    this.ageMs += spanMs;
    const usualMs = Math.min(LONGEST_PERIOD_MS, SHORTEST_PERIOD_MS + this.ageMs / 4);
    this.periodMs = Math.max(usualMs, 5 * tookMs);

    const { bytes, largeBytes, samples, samplerMs } = totalsOf(heap);
    const busyMs = this.wantsTicks ? Math.min(spanMs, this.takeCpuMs()) : spanMs;
    if (largeBytes > NOTABLE_LARGE_SHARE * bytes && samples > ENOUGH_SAMPLES_PER_MS * busyMs) {
      this.leastBytes = Math.max(this.leastBytes, 2 * intervalBytes);
    }
    this.samplesSoFar += samples;
    const isEarly = this.wantsTicks && this.samplesSoFar < EARLY_SAMPLES;
    const share = isEarly ? EARLY_SAMPLER_SHARE : SAMPLER_SHARE;
    const affordable = (intervalBytes * samplerMs) / (share * Math.max(busyMs, 1));
    const wanted = Math.max(this.leastBytes, Math.round(affordable));
    this.nextIntervalBytes = Math.min(wanted, MOST_INTERVAL_BYTES);
  }

  /** Since the last call. */
  private takeCpuMs(): number {
    const { user, system } = process.cpuUsage(this.usedCpu);
    this.usedCpu = process.cpuUsage();
    return (user + system) / 1000;
  }
}

function totalsOf({
  stacks,
  amounts,
}: PackedHeap): Record<'bytes' | 'largeBytes' | 'samples' | 'samplerMs', number> {
  const depths: number[] = [];
  stacks.forEach(([parent]) => depths.push(parent === NONE ? 1 : depths[parent] + 1));
  const totals = { bytes: 0, largeBytes: 0, samples: 0, samplerMs: 0 };
  for (const [stack, bytes, samples, largeBytes] of amounts) {
    totals.bytes += bytes;
    totals.largeBytes += largeBytes;
    totals.samples += samples;
    totals.samplerMs += samples * (SAMPLE_MS + FRAME_MS * (depths[stack] ?? 0));
  }
  return totals;
}
