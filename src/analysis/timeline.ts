import { CATEGORIES } from '../model/categories';
import { InputError } from '../model/input-error';
import { NONE, TIME_METRIC, VmState } from '../model/profile';
import type { SampleSpan } from './sample-spans';
import type { Slice } from './slice';
import { STATE_NAMES, statesOfFunctions } from './states';
import type { Timeline, TimelineQuery } from './view-types';

const MAX_BUCKETS = 4000;
const IDLE: number = VmState.Idle;

/** `slice` has no time range. */
export function timelineView(slice: Slice, query: TimelineQuery): Timeline {
  const { profile, metric } = slice;
  if (!profile.knows.time) {
    throw new InputError('This profile has no sample times, so it has no timeline.');
  }
  const durationMs = profile.endTime - profile.startTime;
  const bucketCount = Math.min(Math.max(Math.round(query.buckets), 1), MAX_BUCKETS);
  const bucketMs = (durationMs || 1) / bucketCount;
  const names: readonly string[] = query.by === 'state' ? STATE_NAMES : CATEGORIES;
  const series = names.map(() => new Float64Array(bucketCount));
  for (const { spans, matches } of slice.matchingGroups()) {
    const seriesOfStack = numberSeries(slice, query, matches);
    const chart = { series, seriesOfStack, bucketMs, readsStates: query.by === 'state' };
    spans.forEach((span) => addSpan(slice, span, chart));
  }
  return {
    metric,
    durationMs,
    series: names.map((name, index) => ({ name, values: Array.from(series[index]) })),
  };
}

interface Chart {
  series: Float64Array[];
  /** `NONE` for a stack that is left out. */
  seriesOfStack: Int32Array;
  bucketMs: number;
  readsStates: boolean;
}

function numberSeries(slice: Slice, { by }: TimelineQuery, matches: Uint8Array | null): Int32Array {
  const { index } = slice;
  const states = statesOfFunctions(slice);
  const series = index.groupStacks((func) => {
    if (by === 'state') {
      return states[func];
    }
    return states[func] === IDLE ? NONE : index.categories()[func];
  });
  for (let stack = 0; matches && stack < series.length; stack++) {
    if (matches[stack] === 0) {
      series[stack] = NONE;
    }
  }
  return series;
}

function addSpan(slice: Slice, { samples, start, end }: SampleSpan, chart: Chart): void {
  const { series, seriesOfStack, bucketMs } = chart;
  const { stack, time } = samples;
  const values = samples.values[slice.metricIndex];
  const states = chart.readsStates ? samples.state : null;
  const { startTime } = slice.profile;
  const bucketsPerValue = slice.metric.name === TIME_METRIC.name ? 1 / bucketMs : 0;
  const lastBucket = series[0].length - 1;
  for (let row = start; time && values && row < end; row++) {
    const ofStack = seriesOfStack[stack[row]];
    if (ofStack === NONE) {
      continue;
    }
    const buckets = series[states && ofStack !== IDLE ? states[row] : ofStack];
    // A value is shared among the buckets that it overlaps. These two are in buckets.
    const from = (time[row] - startTime) / bucketMs;
    const length = values[row] * bucketsPerValue;
    let bucket = Math.min(Math.max(from | 0, 0), lastBucket);
    let left = values[row];
    for (; bucket < lastBucket && bucket + 1 < from + length; bucket++) {
      const part = (bucket + 1 - Math.max(from, bucket)) / bucketsPerValue;
      buckets[bucket] += part;
      left -= part;
    }
    buckets[bucket] += left;
  }
}
