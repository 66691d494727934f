import { CATEGORIES } from '../model/categories';
import { InputError } from '../model/input-error';
import { TIME_METRIC, type SampleTable } from '../model/profile';
import type { Slice } from './slice';
import { STATE_NAMES, stateOfSample } from './states';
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
  const seriesOf = query.by === 'state' ? byState(slice) : byCategory(slice);
  const lastsAsLongAsItsValue = metric.name === TIME_METRIC.name;

  slice.forEachMatchingSample(({ samples }) => (row, _count, value) => {
    if (samples.time && (query.by === 'state' || !slice.isIdle(samples.stack[row]))) {
      const start = (samples.time[row] - profile.startTime) / bucketMs;
      const length = lastsAsLongAsItsValue ? value / bucketMs : 0;
      spread(series[seriesOf(samples, row)], start, length, value);
    }
  });
  return {
    metric,
    durationMs,
    series: names.map((name, index) => ({ name, values: Array.from(series[index]) })),
  };
}

type SeriesOf = (samples: SampleTable, row: number) => number;

function byState(slice: Slice): SeriesOf {
  return (samples, row) => stateOfSample(slice, samples, row);
}

function byCategory({ index, profile }: Slice): SeriesOf {
  const ofFunction = Uint8Array.from({ length: profile.functions.length }, (_, func) =>
    CATEGORIES.indexOf(index.origin(func).category),
  );
  return (samples, row) => ofFunction[index.functionOf(samples.stack[row])];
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
