import type { ProfileBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import type { V8Profile } from './v8-profile';

export const MICROSECONDS_PER_MS = 1000;
const MOST_PLACES_LATE = 32;

/** Adds the samples' times to `list`, if they have any, and tells which. It may reorder them. */
export function addTimes(profile: V8Profile, builder: ProfileBuilder, list: SampleList): boolean {
  const { startTime = 0 } = profile;
  // Without the start, the end is on another clock than the deltas.
  const endTime = profile.startTime === undefined ? undefined : profile.endTime;
  const samples = profile.sampleNodeId.length;
  const timed = Math.min(samples, profile.timeDelta.length);
  if (timed === 0 && (endTime === undefined || endTime <= startTime)) {
    return false;
  }
  const times = profile.timeDelta.toArray(samples);
  const clock = addUpDeltas(times.subarray(0, timed), startTime, profile.sampleNodeId.toArray());
  if (timed < samples) {
    builder.warn('Some samples have no time of their own, so their times are estimated.');
    estimateTimes(times, timed, [startTime, clock, endTime ?? clock]);
  }
  list.time.append(times);
  list.startTime ??= startTime / MICROSECONDS_PER_MS;
  list.endTime = endTime === undefined ? undefined : endTime / MICROSECONDS_PER_MS;
  return true;
}

/** Spreads the samples after the first `timed` evenly up to the end, or else at the mean pace. */
function estimateTimes(times: Float64Array, timed: number, [start, clock, end]: number[]): void {
  const lastTimed = Math.max(0, timed - 1);
  const step = end > clock ? (end - clock) / (times.length - lastTimed) : (clock - start) / timed;
  for (let sample = timed; sample < times.length; sample++) {
    times[sample] = (clock + step * (sample - lastTimed)) / MICROSECONDS_PER_MS;
  }
}

/**
 * Turns deltas into times in place, and gives the clock at the end. V8 delivers a few samples
 * slightly late; moving those back here spares the list a sorted copy of every column.
 */
function addUpDeltas(times: Float64Array, startTime: number, stacks: Int32Array): number {
  let now = startTime;
  let latest = -Infinity;
  for (let sample = 0; sample < times.length; sample++) {
    now += times[sample];
    times[sample] = now / MICROSECONDS_PER_MS;
    if (now < latest) {
      moveBack(sample, times, stacks);
    } else {
      latest = now;
    }
  }
  return now;
}

function moveBack(sample: number, times: Float64Array, stacks: Int32Array): void {
  const earliest = Math.max(0, sample - MOST_PLACES_LATE);
  for (let place = sample; place > earliest && times[place - 1] > times[place]; place--) {
    [times[place - 1], times[place]] = [times[place], times[place - 1]];
    [stacks[place - 1], stacks[place]] = [stacks[place], stacks[place - 1]];
  }
}
