import type { RecordingOptions } from '../../launchers/launcher';

/**
 * Only about a tenth of the ticks fall in the heap sampler. Up to this rate, it is cheaper to get
 * more of those by ticking faster than by sampling the heap more often.
 */
const TICKS_PER_INTERVAL = 10;
const SHORTEST_INTERVAL_MICROSECONDS = 50;

/** For V8's log, so that its ticks tell on which lines the heap sampler's bytes were allocated. */
export function allocationFlags({
  intervalMicroseconds,
  keepAllTiers,
}: RecordingOptions): string[] {
  const interval = Math.round(intervalMicroseconds / TICKS_PER_INTERVAL);
  return [
    `--prof-sampling-interval=${Math.max(interval, SHORTEST_INTERVAL_MICROSECONDS)}`,
    // A compiler that makes one allocation of several would put them all on the first one's line.
    '--no-turbo-allocation-folding',
    // Maglev allocates in side paths that have no position, even where the rest of its code has.
    ...(keepAllTiers ? [] : ['--no-maglev']),
  ];
}
