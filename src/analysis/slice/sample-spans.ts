import { countWhile } from '../../model/count-while';
import { InputError } from '../../model/input-error';
import { allMetrics } from '../../model/measurements';
import type { Measurement, Metric, MetricIndex, Profile, Track } from '../../model/profile';
import type { Selection } from '../view-types';

/** The rows from `start` up to `end` of one thread's samples. */
export interface SampleSpan extends Track {
  start: number;
  end: number;
}

export type SampleVisitor = (row: number, count: number, value: number) => void;

/** A metric, and where its values are. */
export interface FoundMetric {
  metric: Metric;
  measurement: Measurement;
  column: MetricIndex;
}

export function findMetric(profile: Profile, name: string | undefined): FoundMetric {
  for (const measurement of profile.measurements) {
    const column = measurement.metrics.findIndex(
      (metric) => name === undefined || metric.name.toLowerCase() === name.toLowerCase(),
    );
    if (column >= 0) {
      return { metric: measurement.metrics[column], measurement, column };
    }
  }
  const names = allMetrics(profile)
    .map((metric) => metric.name)
    .join(', ');
  throw new InputError(`This profile has no metric "${name}"; choose one of: ${names}.`);
}

export function hasTimeRange({ fromMs, toMs }: Selection): boolean {
  return fromMs !== undefined || toMs !== undefined;
}

/** The samples of the selected threads or region that lie in the selected time. */
export function selectSpans(
  profile: Profile,
  measurement: Measurement,
  selection: Selection,
): SampleSpan[] {
  const { fromMs = -Infinity, toMs = Infinity } = selection;
  const tracks = selectTracks(measurement, selection);
  if (hasTimeRange(selection) && tracks.some(({ knows }) => !knows.time)) {
    throw new InputError('This profile has no sample times, so leave out the time range.');
  }
  if (fromMs > toMs) {
    throw new InputError(`The time range starts at ${fromMs} ms, after its end; swap the two.`);
  }
  return tracks.map(({ thread, knows, samples }) => ({
    thread,
    knows,
    samples,
    start: samples.time ? firstRowFrom(samples.time, profile.startTime + fromMs) : 0,
    end: samples.time ? firstRowFrom(samples.time, profile.startTime + toMs) : samples.length,
  }));
}

function selectTracks({ tracks, regions }: Measurement, { region, threads }: Selection): Track[] {
  return region === undefined
    ? tracks.filter(({ thread }) => threads?.includes(thread) ?? true)
    : regions.filter((_, index) => index === region);
}

/** The first row at or after `time`, allowing for rounding from microseconds to milliseconds. */
function firstRowFrom(times: Float64Array, time: number): number {
  return countWhile(times, (at) => at < time - 1e-4);
}

/** Visits the samples of a span that belong to a metric. */
export function forEachSample(
  { samples, start, end }: SampleSpan,
  { metric, column }: FoundMetric,
  visit: SampleVisitor,
): void {
  const { count } = samples;
  const values = samples.values[column];
  const skipZeros = metric.separateSamples === true;
  if (!values) {
    return;
  }
  for (let row = start; row < end; row++) {
    if (values[row] !== 0 || !skipZeros) {
      visit(row, count ? count[row] : 1, values[row]);
    }
  }
}
