import type { Slice } from '../../slice/slice';

/** For each bucket, the cost of waiting that lies in it. A wait's is spread over its length. */
export function waitsPerBucket(slice: Slice, bucketCount: number, bucketMs: number): number[] {
  const amounts = new Array<number>(bucketCount).fill(0);
  /** What each whole bucket gets more than the one before it. */
  const steps = new Float64Array(bucketCount + 1);
  const bucketOf = (ms: number): number =>
    Math.max(0, Math.min(bucketCount - 1, Math.floor(ms / bucketMs)));
  slice.forEachMatchingSample(({ samples: { time, waits } }) => (row, _, cost) => {
    const start = (time?.[row] ?? 0) - slice.profile.startTime;
    const duration = waits?.duration[row] ?? 0;
    const [first, last] = [bucketOf(start), bucketOf(start + duration)];
    if (first === last) {
      amounts[first] += cost;
      return;
    }
    const rate = cost / duration;
    amounts[first] += rate * ((first + 1) * bucketMs - start);
    amounts[last] += rate * (start + duration - last * bucketMs);
    steps[first + 1] += rate * bucketMs;
    steps[last] -= rate * bucketMs;
  });
  let whole = 0;
  return amounts.map((amount, bucket) => {
    whole += steps[bucket];
    // Rounding must not leave a bucket with less than nothing.
    return Math.max(0, amount + whole);
  });
}
