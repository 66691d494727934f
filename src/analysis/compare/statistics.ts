/** The textbook part of a comparison: how far two sides differ, and how surely. */
import jStat from 'jstat';

/** Keeps a quantile finite for a row with next to no weight. */
const LEAST_RATE = 1e-9;

export interface Sides<T> {
  base: T[];
  head: T[];
}

/** The current side's mean less the baseline's, with its standard error. */
export interface Estimate {
  shift: number;
  error: number;
  freedom: number;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function mapSides<From, To>(
  { base, head }: Sides<From>,
  convert: (value: From) => To,
): Sides<To> {
  return { base: base.map(convert), head: head.map(convert) };
}

function sumOfSquares(values: number[]): number {
  const centre = mean(values);
  return values.reduce((sum, value) => sum + (value - centre) ** 2, 0);
}

/** Student's test. Unchanged code varies alike on both sides, so their variances are pooled. */
export function unpairedEstimate({ base, head }: Sides<number>): Estimate {
  const freedom = base.length + head.length - 2;
  const variance = (sumOfSquares(base) + sumOfSquares(head)) / freedom;
  const error = Math.sqrt(variance * (1 / base.length + 1 / head.length));
  return { shift: mean(head) - mean(base), error, freedom };
}

/** Each current run is set against the baseline run at its position, so slow drift cancels. */
export function pairedEstimate({ base, head }: Sides<number>): Estimate {
  const differences = head.map((value, round) => value - base[round]);
  const freedom = differences.length - 1;
  const error = Math.sqrt(sumOfSquares(differences) / freedom / differences.length);
  return { shift: mean(differences), error, freedom };
}

/** Half the width of the interval that misses the truth at this rate. */
export function marginOf({ error, freedom }: Estimate, rate: number): number {
  return error > 0 ? error * jStat.studentt.inv(upperTail(rate), freedom) : 0;
}

/** The same for an error that is known and not estimated. */
export function normalMargin(error: number, rate: number): number {
  return error * jStat.normal.inv(upperTail(rate), 0, 1);
}

function upperTail(rate: number): number {
  return 1 - Math.max(rate, LEAST_RATE) / 2;
}

/** The value that has half of the weight on each side of it. */
export function weightedMedian(items: { value: number; weight: number }[]): number | undefined {
  let below = 0;
  const half = items.reduce((sum, { weight }) => sum + weight, 0) / 2;
  const ascending = items.toSorted((a, b) => a.value - b.value);
  return ascending.find(({ weight }) => (below += weight) >= half)?.value;
}
