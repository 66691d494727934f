import type { Label, Profile as Pprof } from 'pprof-format';
import { InputError } from '../../model/input-error';
import { knowledge, sampledMetric } from '../../model/measurements';
import { TIME_METRIC, type Metric, type MetricIndex, type Thread } from '../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import * as Convention from './conventions';
import { PprofStacks } from './pprof-stacks';
import { PprofTables, type Damaged } from './pprof-tables';

const COUNT_TYPES = [Convention.SAMPLES_TYPE, 'sample'];
const TIME_TYPES = [Convention.TIME_TYPE, 'cpu'];
/** In Go's profiles of blocking and of locks, where many goroutines wait at once. */
const WAITING_TYPE = 'delay';
const THREAD_LABELS = [Convention.THREAD_LABEL, 'thread name'];
const UNITS_PER_MS = new Map([
  ['nanoseconds', Convention.NANOSECONDS_PER_MS],
  ['microseconds', 1e3],
  ['milliseconds', 1],
  ['seconds', 1e-3],
]);

/** One of the values that each sample has. */
interface ValueColumn {
  index: number;
  metric: MetricIndex;
  divisor: number;
}

export function addPprof(
  pprof: Pprof,
  path: string,
  builder: ProfileBuilder,
  damaged: Damaged,
): void {
  const tables = new PprofTables(pprof, damaged);
  const types = pprof.sampleType.map(({ type }) => tables.string(type));
  if (types.length === 0 || pprof.sample.some(({ value }) => value.length !== types.length)) {
    throw damaged('its values do not match their types');
  }
  // The decoder reads 64-bit values as unsigned, so a negative one comes out as 2^63 or more.
  if (pprof.sample.some(({ value }) => value.some((number) => number >= 2 ** 63))) {
    throw new InputError('This pprof file is a difference of two profiles; open one of those.');
  }
  const countIndex = types.findIndex((type) => COUNT_TYPES.includes(type));
  const columns = addMetrics(tables, types, countIndex, builder);
  const stacks = new PprofStacks(tables, builder, path);
  const knows = knowledge({ time: false, sampleCounts: countIndex >= 0 });
  const threads = new Map<string, ThreadBuilder>();
  for (const { locationId, value, label } of pprof.sample) {
    const info = threadOf(label, tables);
    const key = `${info.pid} ${info.process} ${info.name}`;
    const thread = threads.get(key) ?? builder.addThread(info, knows);
    threads.set(key, thread);
    const list = thread.samples;
    const row = list.add(stacks.add(locationId));
    if (countIndex >= 0) {
      list.count.set(row, Number(value[countIndex]));
    }
    for (const { index, metric, divisor } of columns) {
      list.valuesOf(metric).set(row, Number(value[index]) / divisor);
    }
  }
  threads.forEach((thread) => (thread.knows = { ...knows, positions: stacks.positions }));
  if (stacks.hasOnlyFunctions) {
    const advice = tables.isFromPyroscope
      ? "Pyroscope's agent records none, so use `heatline record` to get them"
      : 'profile with `lineNumbers: true` to get them';
    builder.warn(`This pprof file gives functions but no lines; ${advice}.`);
  }
}

/** The count of samples is no metric, unless it is all there is. */
function addMetrics(
  tables: PprofTables,
  types: string[],
  countIndex: number,
  builder: ProfileBuilder,
): ValueColumn[] {
  const { sampleType, comment } = tables.pprof;
  const comments = comment.map((index) => tables.string(index));
  const timeIndex = types.findIndex((type) => TIME_TYPES.includes(type));
  return types.flatMap((type, index) => {
    if (index === countIndex && types.length > 1) {
      return [];
    }
    const unit = tables.string(sampleType[index].unit);
    const divisor = UNITS_PER_MS.get(unit);
    const metric: Metric =
      divisor === undefined
        ? sampledMetric(type, unit === 'bytes' ? 'bytes' : 'count')
        : sampledMetric(index === timeIndex ? TIME_METRIC.name : type, 'ms');
    if (type === WAITING_TYPE) {
      metric.addsUp = 'overlapping';
    }
    if (comments.includes(Convention.SEPARATE_SAMPLES_COMMENT + type)) {
      metric.separateSamples = true;
    }
    return { index, metric: builder.addMetric(metric), divisor: divisor ?? 1 };
  });
}

function threadOf(labels: Label[], tables: PprofTables): Thread {
  const info: Thread = { name: 'main' };
  for (const { key, str, num } of labels) {
    const name = tables.string(key);
    if (THREAD_LABELS.includes(name)) {
      info.name = tables.string(str) || `thread ${num}`;
    } else if (name === Convention.PROCESS_LABEL) {
      info.process = tables.string(str);
    } else if (name === Convention.PID_LABEL && num > 0) {
      info.pid = Number(num);
    }
  }
  return info;
}
