/** Adds the selected waits up by line. */
import { NONE, type FunctionIndex, type Track } from '../../../model/profile';
import type { WaitColumns } from '../../../model/waits';
import type { SampleSpan } from '../../slice/sample-spans';
import { perProfile, perSamples, type Slice } from '../../slice/slice';
import { standingLines } from './standing-waits';
import { isOwnStack, stacksOfCalls } from './wait-costs';

/** Fewer waits of one call at one `await` are not worth the words "in a row". */
const FEWEST_IN_A_ROW = 5;

export interface Series {
  count: number;
  ms: number;
}

export class LineWaits {
  waitMs = 0;
  count = 0;
  maxMs = 0;
  idleMs = 0;
  stillWaiting = 0;
  stillWaitingMs = 0;
  isStanding = true;
  isEstimate = false;
  longestSeries: Series | undefined;
  seriesCount = 0;
  readonly msByInnerFunction = new Map<FunctionIndex, number>();
  /** When some wait was open. Those of one thread are apart and in order. */
  readonly periods: { start: number; end: number }[] = [];

  /** The length of the periods together, in which those of different threads count once. */
  get openMs(): number {
    let total = 0;
    let reached = -Infinity;
    for (const { start, end } of this.periods.sort((a, b) => a.start - b.start)) {
      total += Math.max(0, end - Math.max(start, reached));
      reached = Math.max(reached, end);
    }
    return total;
  }
}

interface TrackFacts {
  standing: Set<number>;
  stackOfCall: Int32Array;
}

const factsByThread = perProfile(({ index, measured }): Map<number, TrackFacts> => {
  const factsOf = (track: Track): TrackFacts => ({
    standing: standingLines(index, track),
    stackOfCall: stacksOfCalls(track),
  });
  return new Map(measured.measurement.tracks.map((track) => [track.thread, factsOf(track)]));
});

/** By row of the table of lines. The waits that have no line are under `NONE`. */
export const waitsByLine = perSamples((slice): Map<number, LineWaits> => {
  const byLine = new Map<number, LineWaits>();
  for (const span of slice.spans) {
    const { waits } = span.samples;
    const facts = factsByThread(slice).get(span.thread);
    if (!waits || !facts) {
      continue;
    }
    const sampledSince = slice.profile.threads[span.thread].waitsSampledSince ?? Infinity;
    const until = slice.profile.startTime + (slice.selection.toMs ?? Infinity);
    for (const [line, rows] of rowsByLine(slice, span)) {
      const sums = byLine.get(line) ?? new LineWaits();
      byLine.set(line, sums);
      sums.isStanding &&= facts.standing.has(line);
      sums.isEstimate ||= sampledSince < until;
      addSums(sums, span, waits, rows);
      addPeriods(sums, span, waits, rows);
      addSeries(sums, span, waits, rows);
      addInner(slice, sums, span, facts, rows);
    }
  }
  return byLine;
});

function rowsByLine({ index }: Slice, { samples, start, end }: SampleSpan): Map<number, number[]> {
  const { ofStack } = index.lines();
  const byLine = new Map<number, number[]>();
  for (let row = start; row < end; row++) {
    if (samples.count?.[row] !== 0) {
      const line = ofStack[samples.stack[row]];
      const rows = byLine.get(line) ?? [];
      rows.push(row);
      byLine.set(line, rows);
    }
  }
  return byLine;
}

function addSums(sums: LineWaits, { samples }: Track, waits: WaitColumns, rows: number[]): void {
  for (const row of rows) {
    const count = samples.count?.[row] ?? 1;
    const duration = waits.duration[row];
    sums.count += count;
    sums.waitMs += count * duration;
    sums.idleMs += count * waits.idle[row];
    sums.maxMs = Math.max(sums.maxMs, duration);
    sums.stillWaiting += waits.isOpen[row];
    sums.stillWaitingMs += waits.isOpen[row] * duration;
  }
}

function addPeriods(sums: LineWaits, { samples }: Track, waits: WaitColumns, rows: number[]): void {
  let period: { start: number; end: number } | undefined;
  for (const row of rows) {
    const start = samples.time?.[row] ?? 0;
    const end = start + waits.duration[row];
    if (period && start <= period.end) {
      period.end = Math.max(period.end, end);
    } else {
      period = { start, end };
      sums.periods.push(period);
    }
  }
}

/** One call can come to the same `await` twice only in a loop, and only one wait after another. */
function addSeries(sums: LineWaits, { samples }: Track, waits: WaitColumns, rows: number[]): void {
  const byStack = new Map<number, Map<number, Series>>();
  for (const row of rows) {
    const byCall = byStack.get(samples.stack[row]) ?? new Map<number, Series>();
    const series = byCall.get(waits.call[row]) ?? { count: 0, ms: 0 };
    byStack.set(samples.stack[row], byCall.set(waits.call[row], series));
    series.count++;
    series.ms += waits.duration[row];
    sums.seriesCount += Number(series.count === FEWEST_IN_A_ROW);
    if (series.count >= FEWEST_IN_A_ROW && series.count > (sums.longestSeries?.count ?? 0)) {
      sums.longestSeries = series;
    }
  }
}

function addInner(
  { index }: Slice,
  { msByInnerFunction }: LineWaits,
  { samples: { waits, count } }: Track,
  { stackOfCall }: TrackFacts,
  rows: number[],
): void {
  for (const row of rows) {
    const stack = stackOfCall[waits?.innerCall[row] ?? NONE];
    if (waits && isOwnStack(index, stack)) {
      const func = index.functionOf(stack);
      const ms = (count?.[row] ?? 1) * waits.inner[row];
      msByInnerFunction.set(func, (msByInnerFunction.get(func) ?? 0) + ms);
    }
  }
}
