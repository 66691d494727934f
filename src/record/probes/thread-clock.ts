import { performance } from 'node:perf_hooks';

const { nodeTiming, timeOrigin } = performance;

/** Milliseconds since `CLOCK_ORIGIN`. It is bound now, because fake timers replace the method. */
export const now: () => number = performance.now.bind(performance);

/** In milliseconds since 1970, which is the clock of a recording's samples. */
export const CLOCK_ORIGIN = timeOrigin;

/** How long this thread's event loop has had nothing to do, in milliseconds. */
export function idleSoFar(): number {
  return nodeTiming.idleTime;
}
