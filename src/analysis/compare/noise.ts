/** Tells a change from chance, and both from "cannot tell". `docs/compare.md` describes the method. */
import type { Change, Interval, Verdict } from './comparison-types';
import { marginOf, normalMargin, pairedEstimate, unpairedEstimate } from './statistics';
import { mapSides, mean, type Estimate, type Sides } from './statistics';
import { LOOKS } from './stopping-rule';

/** How often unchanged code may have its whole run flagged, and how often any row of a table. */
const FALSE_ALARM_RATE = 0.01;
/** The same for all the looks at runs in turns together. Twice this is 5%. */
const FALSE_ALARM_RATE_OF_LOOKS = 0.025;
/** A row that stands out from the rest of the run must also pass the plain test at this rate. */
const CONFIRMING_RATE = 0.02;
/** Below this many samples, a count moves in steps too coarse for a ratio or a variance. */
const FEW_SAMPLES = 5;
/** Single runs cannot show how much runs vary. A factor up to this is taken to be usual. */
const USUAL_VARIATION = 1.2;
/** A margin: a sampler that sleeps gets a processor sooner than the program, so it shows too little delay. */
const STARVATION_POWER = 2;
/** Keeps the interval of two erratic runs finite. */
const LARGEST_SHIFT = 30;
/** The numbers of runs a side that are tried for one that would settle a verdict. */
const RUN_COUNTS = [...LOOKS, 150, 200, 300, 500, 1000];
/** A forecast takes many quantiles, and a table has thousands of cold rows. */
const LEAST_FORECAST_WEIGHT = 0.005;

/** One row in one run. */
export interface Observation {
  amount: number;
  samples: number;
  /** What one sample adds to `amount`. */
  oneSample: number;
}

/** What is known of the machine's speed, which moves all the rows of a run together. */
export interface Pace {
  /** What each run spent outside the row. */
  rest: Sides<number>;
  /** The shift, as a logarithm, of the typical function. */
  typicalShift: number;
}

export interface Judgement {
  /** The row's part of its table. The false alarms are shared out by it. */
  weight: number;
  thresholdPercent: number;
  /** The runs at one position of the two sides were recorded one after the other. */
  inTurns: boolean;
  inBase: boolean;
  inHead: boolean;
  pace?: Pace;
  /** The factor by which the samples of one single run came later than the other's. */
  starvation?: number;
}

/** Gives the interval of the difference, if there were `growth` times as many runs. */
type IntervalAt = (growth: number) => Interval;

export function judge(runs: Sides<Observation>, judgement: Judgement): Change {
  const amounts = mapSides(runs, ({ amount }) => amount);
  const [base, head] = [mean(amounts.base), mean(amounts.head)];
  const difference = head - base;
  // Equal runs differ by the rounding of their sums, which is no change even at a threshold of 0.
  const threshold = base * Math.max(judgement.thresholdPercent / 100, 1e-9);
  const isRepeated = runs.base.length + runs.head.length > 2;
  const rate = rateOfOneLook(judgement) * judgement.weight;

  const sampled = samplingInterval(runs, difference, rate, isRepeated);
  const varied = isRepeated ? variationInterval(runs, rate, judgement) : sampled;
  const measuredAt: IntervalAt = (growth) => hull(sampled(growth), varied(growth));
  const measured = measuredAt(1);
  const noise = difference > 0 ? difference - measured.low : measured.high - difference;
  const isChange = Math.abs(difference) > Math.max(noise, threshold);

  const variation = USUAL_VARIATION * (judgement.starvation ?? 1) ** STARVATION_POWER;
  const assumed = { low: head / variation - base, high: head * variation - base };
  const { low, high } = isRepeated ? measured : hull(measured, assumed);
  const conclusive = isChange ? low > 0 || high < 0 : -threshold <= low && high <= threshold;
  const runsNow = Math.min(runs.base.length, runs.head.length);
  const isWorthAForecast = !conclusive && judgement.weight >= LEAST_FORECAST_WEIGHT;
  return {
    base,
    head,
    difference,
    ratio: base > 0 ? head / base : null,
    noise,
    interval: { low: Math.max(low, -base), high },
    verdict: isChange ? directionOf(difference, judgement) : 'same',
    conclusive,
    moreRuns: isWorthAForecast ? runsToSettle(measuredAt, runsNow, difference, threshold) : null,
  };
}

function rateOfOneLook({ inTurns }: Judgement): number {
  return inTurns ? FALSE_ALARM_RATE_OF_LOOKS / LOOKS.length : FALSE_ALARM_RATE;
}

function directionOf(difference: number, { inBase, inHead }: Judgement): Verdict {
  if (!inBase || !inHead) {
    return inHead ? 'new' : 'gone';
  }
  return difference > 0 ? 'slower' : 'faster';
}

function hull(...intervals: Interval[]): Interval {
  return {
    low: Math.min(...intervals.map(({ low }) => low)),
    high: Math.max(...intervals.map(({ high }) => high)),
  };
}

/**
 * A count of n samples varies by √n, and a count of none as much as one. Repeated runs show that
 * for themselves, so there it only guards against small counts that agree by luck.
 */
function samplingInterval(
  runs: Sides<Observation>,
  difference: number,
  rate: number,
  isRepeated: boolean,
): IntervalAt {
  const most = isRepeated ? FEW_SAMPLES : Infinity;
  const { base, head } = mapSides(
    runs,
    ({ samples, oneSample }) => Math.min(Math.max(samples, 1), most) * oneSample ** 2,
  );
  const margin = normalMargin(Math.sqrt(mean(base) / base.length + mean(head) / head.length), rate);
  return (growth) => ({
    low: difference - margin / Math.sqrt(growth),
    high: difference + margin / Math.sqrt(growth),
  });
}

/** A slow machine multiplies times, so they are compared as logarithms. The offset allows for 0. */
export function onLogScale(runs: Sides<Observation>): { logs: Sides<number>; offset: number } {
  const oneSample = mean([...runs.base, ...runs.head].map((run) => run.oneSample));
  const offset = FEW_SAMPLES * oneSample || Number.EPSILON;
  return { logs: mapSides(runs, ({ amount }) => Math.log(amount + offset)), offset };
}

/**
 * The plain test looks at the row alone. If the machine ran at 1×, 2× and 1.4×, that hides even a
 * large change, so a second test sets the row against the rest of its run. But then the change may
 * be that of the rest, so the typical function and a milder plain test must agree with it.
 * The two tests share the rate, and the narrower interval holds.
 */
function variationInterval(
  runs: Sides<Observation>,
  rate: number,
  { inTurns, pace }: Judgement,
): IntervalAt {
  const { logs, offset } = onLogScale(runs);
  const plain = inTurns ? pairedEstimate(logs) : unpairedEstimate(logs);
  const paced = pace && againstRest(logs, pace.rest, offset);
  const level = mean(runs.base.map(({ amount }) => amount)) + offset;

  return (growth) => {
    const around = (estimate: Estimate, atRate: number): Interval => {
      const margin = marginOf(grown(estimate, growth), atRate);
      return { low: estimate.shift - margin, high: estimate.shift + margin };
    };
    let shifts = around(plain, paced ? rate / 2 : rate);
    if (paced) {
      const confirmed = hull(
        around(paced, rate / 2),
        around({ ...paced, shift: plain.shift - pace.typicalShift }, rate / 2),
        around(plain, CONFIRMING_RATE),
      );
      shifts = confirmed.high - confirmed.low < shifts.high - shifts.low ? confirmed : shifts;
    }
    const high = Math.min(shifts.high, LARGEST_SHIFT);
    return { low: level * Math.expm1(shifts.low), high: level * Math.expm1(high) };
  };
}

function againstRest(logs: Sides<number>, rest: Sides<number>, offset: number): Estimate {
  const relative = (side: keyof typeof logs): number[] =>
    logs[side].map((log, run) => log - Math.log(Math.max(rest[side][run], 0) + offset));
  return unpairedEstimate({ base: relative('base'), head: relative('head') });
}

function grown({ shift, error, freedom }: Estimate, growth: number): Estimate {
  return { shift, error: error / Math.sqrt(growth), freedom: freedom * growth };
}

/**
 * How many more runs a side would settle it, if they went on like these. A difference just under
 * the threshold is likely to shrink, so it is given half of the threshold as room.
 */
function runsToSettle(
  intervalAt: IntervalAt,
  runsNow: number,
  difference: number,
  threshold: number,
): number | null {
  const size = Math.abs(difference);
  const room = size > threshold ? size : Math.max(threshold - size, threshold / 2);
  const enough = RUN_COUNTS.filter((count) => count > runsNow).find((count) => {
    const { low, high } = intervalAt(count / runsNow);
    return (high - low) / 2 < room;
  });
  return enough === undefined ? null : enough - runsNow;
}
