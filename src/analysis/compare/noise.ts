/** Tells a change from chance. `docs/compare.md` describes the method. */
import jStat from 'jstat';
import type { Change, Verdict } from '../comparison-types';

/** How often unchanged code may have any row of a table flagged. */
const FALSE_ALARM_RATE = 0.01;
/** Keeps the quantile finite for a row with next to no weight. */
const LEAST_RATE = 1e-9;
/** With this many degrees of freedom, Student's t is the normal distribution. */
const NORMAL_FREEDOM = 1e6;

/** One row in one run. */
export interface Observation {
  amount: number;
  samplingVariance: number;
}

export interface Sides<T> {
  base: T[];
  head: T[];
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function variance(values: number[]): number {
  const centre = mean(values);
  return values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1);
}

const amounts = (side: Observation[]): number[] => side.map(({ amount }) => amount);

function samplingError({ base, head }: Sides<Observation>): number {
  const ofMean = (side: Observation[]): number =>
    mean(side.map(({ samplingVariance }) => samplingVariance)) / side.length;
  return Math.sqrt(ofMean(base) + ofMean(head));
}

/** Welch's test. A side with one run is taken to vary as the other does. */
function betweenRuns({ base, head }: Sides<Observation>): { error: number; freedom: number } {
  const repeated = [base, head].filter((side) => side.length > 1).map(amounts);
  if (repeated.length === 0) {
    return { error: 0, freedom: NORMAL_FREEDOM };
  }
  if (repeated.length === 1) {
    const [runs] = repeated;
    return { error: Math.sqrt(variance(runs) * (1 + 1 / runs.length)), freedom: runs.length - 1 };
  }
  const [a, b] = repeated.map((runs) => variance(runs) / runs.length);
  const freedom = (a + b) ** 2 / (a ** 2 / (base.length - 1) + b ** 2 / (head.length - 1));
  return { error: Math.sqrt(a + b), freedom };
}

/**
 * `weight` is the row's part of its table. Sharing the false alarms out by it holds their rate for
 * the table as a whole, and spends it on the rows that matter.
 */
function noiseOf(observations: Sides<Observation>, weight: number): number {
  const confidence = 1 - Math.max(FALSE_ALARM_RATE * weight, LEAST_RATE) / 2;
  const { error, freedom } = betweenRuns(observations);
  return Math.max(
    samplingError(observations) * jStat.studentt.inv(confidence, NORMAL_FREEDOM),
    error > 0 ? error * jStat.studentt.inv(confidence, freedom) : 0,
  );
}

export interface Judgement {
  weight: number;
  thresholdPercent: number;
  inBase: boolean;
  inHead: boolean;
}

export function judge(observations: Sides<Observation>, judgement: Judgement): Change {
  const base = mean(amounts(observations.base));
  const head = mean(amounts(observations.head));
  const difference = head - base;
  const noise = noiseOf(observations, judgement.weight);
  // Equal runs differ by the rounding of their sums, which is no change even at a threshold of 0.
  const threshold = base * Math.max(judgement.thresholdPercent / 100, 1e-9);
  const isChange = Math.abs(difference) > Math.max(noise, threshold);
  return {
    base,
    head,
    difference,
    ratio: base > 0 ? head / base : null,
    noise,
    verdict: isChange ? directionOf(difference, judgement) : 'same',
  };
}

function directionOf(difference: number, { inBase, inHead }: Judgement): Verdict {
  if (!inBase || !inHead) {
    return inHead ? 'new' : 'gone';
  }
  return difference > 0 ? 'slower' : 'faster';
}
