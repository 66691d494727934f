import { countWhile } from '../model/count-while';
import { InputError } from '../model/input-error';
import type { MetricIndex, Profile, SampleTable, ThreadIndex } from '../model/profile';
import type { Selection } from './view-types';

/** The rows from `start` up to `end` of one thread's samples. */
export interface SampleSpan {
  thread: ThreadIndex;
  samples: SampleTable;
  start: number;
  end: number;
}

export type SampleVisitor = (row: number, count: number, value: number) => void;

export function findMetric({ metrics }: Profile, name: string | undefined): MetricIndex {
  if (name === undefined) {
    return 0;
  }
  const found = metrics.findIndex((metric) => metric.name.toLowerCase() === name.toLowerCase());
  if (found < 0) {
    const names = metrics.map((metric) => metric.name).join(', ');
    throw new InputError(`This profile has no metric "${name}"; choose one of: ${names}.`);
  }
  return found;
}

export function hasTimeRange({ fromMs, toMs }: Selection): boolean {
  return fromMs !== undefined || toMs !== undefined;
}

/** The samples of the selected threads or region that lie in the selected time. */
export function selectSpans(profile: Profile, selection: Selection): SampleSpan[] {
  const { fromMs = -Infinity, toMs = Infinity } = selection;
  if (hasTimeRange(selection) && !profile.knows.time) {
    throw new InputError('This profile has no sample times, so leave out the time range.');
  }
  if (fromMs > toMs) {
    throw new InputError(`The time range starts at ${fromMs} ms, after its end; swap the two.`);
  }
  return selectTables(profile, selection).map(({ thread, samples }) => ({
    thread,
    samples,
    start: samples.time ? firstRowFrom(samples.time, profile.startTime + fromMs) : 0,
    end: samples.time ? firstRowFrom(samples.time, profile.startTime + toMs) : samples.length,
  }));
}

function selectTables(
  profile: Profile,
  { region, threads }: Selection,
): Pick<SampleSpan, 'thread' | 'samples'>[] {
  if (region !== undefined) {
    return profile.regions.filter((_, index) => index === region);
  }
  return profile.threads
    .map(({ samples }, thread) => ({ thread, samples }))
    .filter(({ thread }) => threads?.includes(thread) ?? true);
}

/** Times were microseconds once, so a sample that rounding put just short of `time` is at it. */
function firstRowFrom(times: Float64Array, time: number): number {
  return countWhile(times, (at) => at < time - 1e-4);
}

/** Visits the samples of a span that belong to a metric. */
export function forEachSample(
  profile: Profile,
  { samples, start, end }: SampleSpan,
  metric: MetricIndex,
  visit: SampleVisitor,
): void {
  const { count } = samples;
  const values = samples.values[metric];
  const skipZeros = profile.metrics[metric].separateSamples === true;
  if (!values) {
    return;
  }
  for (let row = start; row < end; row++) {
    if (values[row] !== 0 || !skipZeros) {
      visit(row, count ? count[row] : 1, values[row]);
    }
  }
}
