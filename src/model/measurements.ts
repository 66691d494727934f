import { POSITION_LEVELS } from './profile';
import type { Knowledge, Measurement, Metric, Profile, Track } from './profile';

type Measured = Pick<Profile, 'measurements'>;

const READINGS = { ms: 'duration', bytes: 'memory', count: 'events' } as const;

/** A metric of samples that reads as its unit suggests. */
export function sampledMetric(name: string, unit: Metric['unit']): Metric {
  return { name, unit, addsUp: 'sampled', reads: READINGS[unit] };
}

/** A program may have no wait or page fault, but it cannot take no time. */
export function isSampledTime({ reads, addsUp }: Metric): boolean {
  return reads === 'duration' && addsUp === 'sampled';
}

export const ALLOCATED_METRIC = sampledMetric('allocated', 'bytes');
export const RETAINED_METRIC = sampledMetric('retained', 'bytes');

export function allMetrics({ measurements }: Measured): Metric[] {
  return measurements.flatMap(({ metrics }) => metrics);
}

/** Without the regions, whose samples repeat those of the threads. */
export function allTracks({ measurements }: Measured): Track[] {
  return measurements.flatMap(({ tracks }) => tracks);
}

/** The measurements with each track and each region changed. */
export function mapTracks(
  { measurements }: Measured,
  change: (track: Track) => Partial<Track>,
): Measurement[] {
  const changed = <Kind extends Track>(track: Kind): Kind => ({ ...track, ...change(track) });
  return measurements.map((measurement) => ({
    ...measurement,
    tracks: measurement.tracks.map(changed),
    regions: measurement.regions.map(changed),
  }));
}

/** A `Knowledge` from what differs from the default: timed samples of stacks that have no lines. */
export function knowledge(differences: Partial<Knowledge>): Knowledge {
  return {
    positions: 'function',
    rawTicks: false,
    time: true,
    stacks: true,
    sampleCounts: true,
    vmStates: false,
    deopts: false,
    ...differences,
  };
}

/** What all of the tracks know. A track without samples does not weaken the answer. */
export function knowledgeOfTracks(tracks: Track[]): Knowledge {
  const sampled = tracks.filter(({ samples }) => samples.length > 0);
  return commonKnowledge((sampled.length > 0 ? sampled : tracks).map(({ knows }) => knows));
}

/** What all of them know. An empty list knows everything, since it has no sample to doubt. */
function commonKnowledge(all: Knowledge[]): Knowledge {
  const level = POSITION_LEVELS.find((weakest) =>
    all.some(({ positions }) => positions === weakest),
  );
  return {
    positions: level ?? 'every-frame',
    rawTicks: all.some(({ rawTicks }) => rawTicks),
    time: all.every(({ time }) => time),
    stacks: all.every(({ stacks }) => stacks),
    sampleCounts: all.every(({ sampleCounts }) => sampleCounts),
    vmStates: all.every(({ vmStates }) => vmStates),
    deopts: all.every(({ deopts }) => deopts),
  };
}

/** Without positions in the callers, a line's total would be a part passed off as the whole. */
export function hasLineTotals({ stacks, positions }: Knowledge): boolean {
  return stacks && positions === 'every-frame';
}
