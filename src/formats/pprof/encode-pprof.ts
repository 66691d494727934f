import { emptyTableToken, Profile as Pprof, StringTable } from 'pprof-format';
import type { LabelInput, ProfileInput, SampleInput } from 'pprof-format';
import { NONE, TIME_METRIC } from '../../model/profile';
import type {
  Measurement,
  Metric,
  Profile,
  SampleTable,
  StackIndex,
  Thread,
} from '../../model/profile';
import * as Convention from './conventions';

const UNIT_NAMES: Record<Metric['unit'], string> = {
  ms: 'nanoseconds',
  count: 'count',
  bytes: 'bytes',
};
const MAPPING_ID = 1;
const SAMPLES_PER_PART = 1000;

/** The samples of one thread that have the same stack. */
interface Sum {
  stack: StackIndex;
  count: number;
  values: number[];
}

/**
 * Each sample spells out its whole stack, which is too much to hold as objects all at once.
 * Protobuf messages that follow each other merge, so the samples come in parts.
 */
export function* encodePprof(profile: Profile, measurement: Measurement): Generator<Uint8Array> {
  const strings = new StringTable();
  const labels = profile.threads.map((thread) => labelsOf(thread, strings));
  yield new Pprof({
    ...describeValues(profile, measurement, strings),
    ...describeCode(profile, strings),
    stringTable: strings,
  }).encode();

  for (const { thread, samples } of measurement.tracks) {
    const sums = sumByStack(samples, measurement.metrics);
    for (let first = 0; first < sums.length; first += SAMPLES_PER_PART) {
      const sample = sums
        .slice(first, first + SAMPLES_PER_PART)
        .map((sum) => ({ ...toSample(sum, profile, measurement), label: labels[thread] }));
      yield new Pprof({ sample, stringTable: new StringTable(emptyTableToken) }).encode();
    }
  }
}

/** A metric that no sample has a value for is left out: zeros would pass for measurements. */
function knownMetrics({ metrics, tracks }: Measurement): Metric[] {
  return metrics.filter((_, metric) => tracks.some(({ samples }) => samples.values[metric]));
}

function describeValues(
  profile: Profile,
  measurement: Measurement,
  strings: StringTable,
): ProfileInput {
  const metrics = knownMetrics(measurement);
  const typeOf = ({ name }: Metric): string =>
    name === TIME_METRIC.name ? Convention.TIME_TYPE : name;
  const types = metrics.map((metric) => ({
    type: strings.dedup(typeOf(metric)),
    unit: strings.dedup(UNIT_NAMES[metric.unit]),
  }));
  const counts = { type: strings.dedup(Convention.SAMPLES_TYPE), unit: strings.dedup('count') };
  const startedAt = Date.parse(profile.run.startedAt ?? '') || 0;
  const interval = metrics.at(0)?.unit === 'ms' ? profile.run.intervalMicroseconds : undefined;
  return {
    sampleType: measurement.knows.sampleCounts ? [counts, ...types] : types,
    defaultSampleType: types.at(0)?.type,
    periodType: types.at(0) ?? counts,
    period: Math.round(1000 * (interval ?? 0)),
    timeNanos: BigInt(startedAt) * BigInt(Convention.NANOSECONDS_PER_MS),
    durationNanos: Math.round(
      (profile.endTime - profile.startTime) * Convention.NANOSECONDS_PER_MS,
    ),
    comment: metrics
      .filter(({ separateSamples }) => separateSamples)
      .map((metric) => strings.dedup(Convention.SEPARATE_SAMPLES_COMMENT + typeOf(metric))),
  };
}

/** A frame is a location. Ids are rows plus one, as 0 means none. */
function describeCode({ scripts, functions, frames }: Profile, strings: StringTable): ProfileInput {
  const files = scripts.map(({ file, url }) => file ?? url);
  return {
    // It tells pprof that there is no binary to look for symbols in.
    mapping: [{ id: MAPPING_ID, hasFunctions: true, hasFilenames: true, hasLineNumbers: true }],
    function: functions.name.map((name, func) => ({
      id: func + 1,
      name: strings.dedup(name || '(anonymous)'),
      filename: strings.dedup(functions.script[func] === NONE ? '' : files[functions.script[func]]),
      startLine: functions.line[func],
    })),
    location: Array.from(frames.function, (func, frame) => ({
      id: frame + 1,
      mappingId: MAPPING_ID,
      line: [{ functionId: func + 1, line: frames.line[frame], column: frames.column[frame] }],
    })),
  };
}

function labelsOf({ name, process, pid }: Thread, strings: StringTable): LabelInput[] {
  const labels: LabelInput[] = [
    { key: strings.dedup(Convention.THREAD_LABEL), str: strings.dedup(name) },
  ];
  if (process) {
    labels.push({ key: strings.dedup(Convention.PROCESS_LABEL), str: strings.dedup(process) });
  }
  if (pid) {
    labels.push({ key: strings.dedup(Convention.PID_LABEL), num: pid });
  }
  return labels;
}

function sumByStack(samples: SampleTable, metrics: Metric[]): Sum[] {
  const sums = new Map<number, Sum>();
  for (let row = 0; row < samples.length; row++) {
    // Samples of different events stay apart, so that each event keeps its own count.
    const event = metrics.findIndex(
      ({ separateSamples }, metric) => separateSamples && samples.values[metric]?.[row],
    );
    const stack = samples.stack[row];
    const key = stack * (metrics.length + 1) + event + 1;
    const sum = sums.get(key) ?? { stack, count: 0, values: metrics.map(() => 0) };
    sums.set(key, sum);
    sum.count += samples.count?.[row] ?? 1;
    samples.values.forEach((column, metric) => (sum.values[metric] += column?.[row] ?? 0));
  }
  return [...sums.values()];
}

function toSample(
  { stack, count, values }: Sum,
  { stacks }: Profile,
  measurement: Measurement,
): SampleInput {
  const { metrics, knows } = measurement;
  const locationId = [];
  for (let row = stack; row !== NONE; row = stacks.parent[row]) {
    locationId.push(stacks.frame[row] + 1);
  }
  const value = knownMetrics(measurement).map((metric) => {
    const scale = metric.unit === 'ms' ? Convention.NANOSECONDS_PER_MS : 1;
    return Math.round(scale * values[metrics.indexOf(metric)]);
  });
  return { locationId, value: knows.sampleCounts ? [Math.round(count), ...value] : value };
}
