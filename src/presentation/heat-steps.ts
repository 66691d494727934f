/** Which theme colour a figure gets, the same in the gutter and in the report. */
import type { Metric } from '../protocol/views';

export const HEAT_STEPS = 6;
const DIFFERENCE_STEPS = 3;

/**
 * The top step needs at least this share, so that a run whose time is spread thinly over many
 * lines has no line that looks burning.
 */
const LEAST_FULL_HEAT = 0.05;

function step(fraction: number, steps: number): number {
  return Math.min(Math.max(Math.ceil(fraction * steps), 1), steps);
}

/** From 1 to `HEAT_STEPS`, in proportion to the hottest line of the whole run. */
export function heatStep(share: number, hottestShare: number): number {
  return step(share / Math.max(hottestShare, LEAST_FULL_HEAT), HEAT_STEPS);
}

/** From 1 to `DIFFERENCE_STEPS`, in proportion to the largest difference. */
export function differenceStep(difference: number, largestDifference: number): number {
  return largestDifference > 0
    ? step(Math.abs(difference) / largestDifference, DIFFERENCE_STEPS)
    : 1;
}

/** The start of the theme colours' names. Memory has its own, so that it is never taken for time. */
export function paletteOf({ reads }: Metric): 'heat' | 'memory' {
  return reads === 'memory' ? 'memory' : 'heat';
}
