import { CATEGORIES } from '../model/categories';
import { InputError } from '../model/input-error';
import { NONE, TIME_METRIC, VmState } from '../model/profile';
import type { SampleSpan } from './sample-spans';
import type { Slice } from './slice';
import { STATE_NAMES, stateOfStack } from './states';
import type { Timeline, TimelineQuery } from './view-types';

const MAX_BUCKETS = 4000;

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
  seriesOfStack: Int8Array;
  bucketMs: number;
  readsStates: boolean;
}

function numberSeries(slice: Slice, { by }: TimelineQuery, matches: Uint8Array | null): Int8Array {
  const { index, profile } = slice;
  const categories = profile.functions.kind.map((_, func) =>
    CATEGORIES.indexOf(index.origin(func).category),
  );
  const series = new Int8Array(profile.stacks.length).fill(NONE);
  for (let stack = 0; stack < series.length; stack++) {
    if (matches && !matches[stack]) {
      continue;
    }
    if (by === 'state') {
      series[stack] = stateOfStack(slice, stack);
    } else if (!slice.isIdle(stack)) {
      series[stack] = categories[index.functionOf(stack)];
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
  const idle: number = VmState.Idle;
  for (let row = start; time && values && row < end; row++) {
    const ofStack = seriesOfStack[stack[row]];
    if (ofStack !== NONE) {
      const buckets = series[states && ofStack !== idle ? states[row] : ofStack];
      spread(
        buckets,
        (time[row] - startTime) / bucketMs,
        values[row] * bucketsPerValue,
        values[row],
      );
    }
  }
}

/** Shares a value among the buckets that it overlaps. `start` and `length` are in buckets. */
function spread(buckets: Float64Array, start: number, length: number, value: number): void {
  const last = buckets.length - 1;
  let bucket = Math.min(Math.max(Math.floor(start), 0), last);
  let left = value;
  for (; bucket < last && bucket + 1 < start + length; bucket++) {
    const part = (value * (bucket + 1 - Math.max(start, bucket))) / length;
    buckets[bucket] += part;
    left -= part;
  }
  buckets[bucket] += left;
}
