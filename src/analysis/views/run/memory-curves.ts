import { countWhile } from '../../../model/count-while';
import type { MemoryUse } from '../../../model/profile';
import type { Slice } from '../../slice/slice';
import type { MemoryCurve } from '../../view-types';

const PARTS = ['heapUsed', 'external', 'rss'] as const;

/** The selected threads' memory in the middle of each bucket. None unless the run read it. */
export function memoryCurves({ profile, threads }: Slice, buckets: number): MemoryCurve[] {
  const { startTime, endTime } = profile;
  const bucketMs = (endTime - startTime) / buckets;
  return PARTS.flatMap((part) => {
    const courses = threads
      .map((thread) => courseOf(profile.threads[thread].memory ?? [], part))
      .filter(({ times }) => times.length > 0);
    const values = Array.from({ length: buckets }, (_, bucket) => {
      const time = startTime + (bucket + 0.5) * bucketMs;
      return courses.reduce((sum, course) => sum + bytesAt(course, time), 0);
    });
    return courses.length > 0 ? { part, values } : [];
  });
}

interface Course {
  times: Float64Array;
  bytes: number[];
}

function courseOf(memory: MemoryUse[], part: MemoryCurve['part']): Course {
  const known = memory.filter((use) => use[part] !== undefined);
  return {
    times: Float64Array.from(known, ({ time }) => time),
    bytes: known.map((use) => use[part] ?? 0),
  };
}

/** On the straight line between two readings. Before the first and after the last there is no thread. */
function bytesAt({ times, bytes }: Course, time: number): number {
  const next = countWhile(times, (at) => at < time);
  if (next === 0 || next === times.length) {
    return 0;
  }
  const fraction = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return bytes[next - 1] + fraction * (bytes[next] - bytes[next - 1]);
}
