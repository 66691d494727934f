/**
 * A wait's idle time comes from libuv's own clock, which is exact for the shortest wait. But that
 * clock loses a wait for events each time that a signal interrupts it, as the sampler's does.
 * Where that can happen, the time samples tell the idle part of the longer waits.
 */
import { countWhile } from '../../../model/count-while';
import { FunctionKind, NONE, TIME_METRIC, type Profile, type Track } from '../../../model/profile';
import type { WaitColumns } from '../../../model/waits';
import type { ProfileIndex } from '../../indexes/profile-index';

/** Samples say little about a wait that is shorter than a few of them. */
const FEWEST_INTERVALS = 3;

/**
 * Whether the sampler leaves the thread alone while it waits for events. Node sees to that for the
 * main thread when V8 writes its log. Each such wait is then one long idle sample.
 */
export function waitsUndisturbed({ run, threads }: Profile, { thread, knows }: Track): boolean {
  const isLogged = knows.positions === 'every-frame';
  return isLogged && threads[thread].name === 'main' && run.platform !== 'win32';
}

export function idleOfWaits(index: ProfileIndex, track: Track, waits: WaitColumns): Float64Array {
  const { profile } = index;
  const timed = profile.measurements.find(({ metrics }) => metrics[0].name === TIME_METRIC.name);
  const sampled = timed?.tracks.find(({ thread }) => thread === track.thread);
  const starts = track.samples.time;
  if (!sampled || !starts || waitsUndisturbed(profile, sampled)) {
    return waits.idle;
  }
  const idleUpTo = idleClock(index, sampled);
  const shortestMs = (FEWEST_INTERVALS * (profile.run.intervalMicroseconds ?? 1000)) / 1000;
  return waits.idle.map((idle, row) => {
    const duration = waits.duration[row];
    const start = starts[row];
    return duration < shortestMs
      ? idle
      : Math.max(idle, idleUpTo(start + duration) - idleUpTo(start));
  });
}

/** Gives the idle time of a track up to any moment. */
function idleClock(index: ProfileIndex, { samples }: Track): (moment: number) => number {
  const { stack, time, values, length } = samples;
  const [durations] = values;
  if (!time || !durations) {
    return () => 0;
  }
  const { parent } = index.profile.stacks;
  const idleBefore = new Float64Array(length + 1);
  for (let row = 0; row < length; row++) {
    const isIdle = index.kindOf(stack[row]) === FunctionKind.Idle && parent[stack[row]] === NONE;
    idleBefore[row + 1] = idleBefore[row] + (isIdle ? durations[row] : 0);
  }
  return (moment) => {
    const row = countWhile(time, (at) => at <= moment) - 1;
    return row < 0 ? 0 : Math.min(idleBefore[row + 1], idleBefore[row] + moment - time[row]);
  };
}
