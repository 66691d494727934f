/** How a verdict reads, the same in the gutter, the report and the CLI. */
import type { RunRef } from '../protocol/runs';
import type { Change, ComparisonSummary, WholeChange } from '../protocol/views';
import { measureText, relativeText, shareText, signed, verdictText } from './figure-text';

type Context = Pick<ComparisonSummary, 'metric' | 'withheld'>;

/** Code that is new costs more and code that is gone less, so they share the two colours. */
export type Tendency = 'slower' | 'faster' | 'same';

export function tendencyOf({ verdict, difference }: Change): Tendency {
  if (verdict === 'same') {
    return 'same';
  }
  return difference > 0 ? 'slower' : 'faster';
}

/** `slower`, `less`, `same`, `inconclusive`; `slower?` if single runs could differ that much by chance. */
export function verdictWord(
  { verdict, conclusive }: Change,
  { metric, withheld }: Context,
): string {
  if (withheld.length > 0) {
    return 'no verdict';
  }
  if (conclusive) {
    return verdictText(verdict, metric);
  }
  return verdict === 'same' ? 'inconclusive' : `${verdictText(verdict, metric)}?`;
}

type Measure = Pick<ComparisonSummary, 'measure' | 'metric'>;

const UNBOUNDED = 'too wide to say';

/** Two or three erratic runs leave room for a millionfold change, and its digits say nothing. */
function isUnbounded({ base, head, interval }: Change): boolean {
  return interval.low <= 0 && interval.high > 10 * Math.max(base, head);
}

/** `±12 ms`. */
export function noiseText({ base, head, noise }: Change, measure: Measure): string {
  return noise > 10 * Math.max(base, head) ? 'too wide' : `±${measureText(noise, measure)}`;
}

/** `−24% to −16%`, or `+80 ms to +120 ms` where the baseline has nothing to divide by. */
export function intervalText(change: Change, measure: Measure): string {
  if (isUnbounded(change)) {
    return UNBOUNDED;
  }
  const { base, interval } = change;
  const endText = (end: number): string =>
    signed(end, base > 0 ? shareText(Math.abs(end) / base) : measureText(Math.abs(end), measure));
  return `${endText(interval.low)} to ${endText(interval.high)}`;
}

/** What a row's verdict rests on, as sentences. */
export function evidenceText(change: Change, summary: ComparisonSummary): string {
  if (summary.withheld.length > 0) {
    return summary.withheld.join(' ');
  }
  const { moreRuns } = change;
  const forecast = moreRuns === null ? '' : ` About ${moreRuns} more runs a side would settle it.`;
  return `Interval of the true change: ${intervalText(change, summary)}. The threshold is ${summary.thresholdPercent}%.${forecast}`;
}

type WholeCells = Record<'baseline' | 'current' | 'change' | 'interval', string>;

/** An incomplete run is not so many percent faster, so only its figures are given. */
export function wholeCells(whole: WholeChange, { metric, withheld }: Context): WholeCells {
  const measure: Measure = { measure: 'value', metric };
  const isJudged = withheld.length === 0;
  return {
    baseline: measureText(whole.base, measure),
    current: measureText(whole.head, measure),
    change: isJudged ? relativeText(whole) : '',
    interval: isJudged ? intervalText(whole, measure) : '',
  };
}

/** The sentences that follow the headline: why there is no verdict, or what would settle it. */
export function adviceOf({ withheld, advice }: ComparisonSummary): string[] {
  return advice === null ? withheld : [advice];
}

/** The runs of a repeated launch are numbered, and their side is not. */
export function sideTitle(runs: RunRef[]): string {
  return runs.length > 1 ? runs[0].title.replace(/, run 1$/, '') : runs[0].title;
}
