import { CATEGORIES } from '../../../model/categories';
import { InputError } from '../../../model/input-error';
import { TIME_METRIC, VmState } from '../../../model/profile';
import type { SampleSpan } from '../../slice/sample-spans';
import type { Slice } from '../../slice/slice';
import { STATE_NAMES, statesOfFunctions } from '../runtime/states';
import { waitsPerBucket } from '../waits/waits-timeline';
import { memoryCurves } from './memory-curves';
import type { Timeline, TimelineQuery } from '../../view-types';

const MAX_BUCKETS = 4000;
const IDLE: number = VmState.Idle;
/** A series that is never shown. Adding to it is quicker than a branch for each sample. */
const LEFT_OUT = Math.max(STATE_NAMES.length, CATEGORIES.length);
const SERIES = LEFT_OUT + 1;

interface Chart {
  /** Bucket by bucket, a value for each series. */
  cells: Float64Array;
  bucketCount: number;
  bucketMs: number;
  readsStates: boolean;
}

/** `slice` has no time range. */
export function timelineView(slice: Slice, query: TimelineQuery): Timeline {
  const { profile, metric } = slice;
  if (!slice.knows.time) {
    throw new InputError('This profile has no sample times, so it has no timeline.');
  }
  const durationMs = profile.endTime - profile.startTime;
  const bucketCount = Math.min(Math.max(Math.round(query.buckets), 1), MAX_BUCKETS);
  const bucketMs = (durationMs || 1) / bucketCount;
  if (metric.isWaiting) {
    const values = waitsPerBucket(slice, bucketCount, bucketMs);
    return { metric, durationMs, series: [{ name: 'own', values }], memory: [] };
  }
  const cells = new Float64Array(bucketCount * SERIES);
  const chart = { cells, bucketCount, bucketMs, readsStates: query.by === 'state' };
  for (const { spans, matches } of slice.matchingGroups()) {
    const seriesOfStack = numberSeries(slice, query, matches);
    spans.forEach((span) => addSpan(slice, span, seriesOfStack, chart));
  }
  const names: readonly string[] = chart.readsStates ? STATE_NAMES : CATEGORIES;
  const valuesOf = (series: number): number[] =>
    Array.from({ length: bucketCount }, (_, bucket) => cells[bucket * SERIES + series]);
  return {
    metric,
    durationMs,
    series: names.map((name, series) => ({ name, values: valuesOf(series) })),
    memory: memoryCurves(slice, bucketCount),
  };
}

function numberSeries(slice: Slice, { by }: TimelineQuery, matches: Uint8Array | null): Uint8Array {
  const { index } = slice;
  const ofFunction = statesOfFunctions(slice).map((state, func) => {
    if (by === 'state') {
      return state;
    }
    return state === IDLE ? LEFT_OUT : index.categories()[func];
  });
  const { ofStack } = index.byFunction;
  const isShown = matches ?? new Uint8Array(ofStack.length).fill(1);
  const series = new Uint8Array(ofStack.length);
  for (let stack = 0; stack < series.length; stack++) {
    // Arithmetic, as a branch that is first taken under a filter would deoptimise the loop.
    series[stack] = LEFT_OUT + isShown[stack] * (ofFunction[ofStack[stack]] - LEFT_OUT);
  }
  return series;
}

function addSpan(slice: Slice, span: SampleSpan, seriesOfStack: Uint8Array, chart: Chart): void {
  const { cells, bucketCount, bucketMs } = chart;
  const { samples, start, end } = span;
  const { stack, time } = samples;
  const values = samples.values[slice.measured.column];
  const states = chart.readsStates ? samples.state : null;
  const { startTime } = slice.profile;
  const msPerValue = slice.metric.name === TIME_METRIC.name ? 1 : 0;
  let bucket = 0;
  let bucketEnd = startTime + bucketMs;
  for (let row = start; time && values && row < end; row++) {
    const ofStack = seriesOfStack[stack[row]];
    const series = states && ofStack !== IDLE && ofStack !== LEFT_OUT ? states[row] : ofStack;
    for (; time[row] >= bucketEnd && bucket + 1 < bucketCount; bucketEnd += bucketMs) {
      bucket++;
    }
    cells[bucket * SERIES + series] += values[row];
    const overhang = time[row] + msPerValue * values[row] - bucketEnd;
    if (overhang > 0) {
      carryOver(chart, bucket * SERIES + series, overhang * msPerValue);
    }
  }
}

/** Moves the part of a sample's time that lies past its bucket into the buckets after it. */
function carryOver({ cells, bucketMs }: Chart, firstCell: number, overhangMs: number): void {
  let left = overhangMs;
  for (let cell = firstCell; left > 0 && cell + SERIES < cells.length; cell += SERIES) {
    // Rounding must not leave a bucket with less than nothing.
    cells[cell] = Math.max(0, cells[cell] - left);
    cells[cell + SERIES] += left;
    left -= bucketMs;
  }
}
