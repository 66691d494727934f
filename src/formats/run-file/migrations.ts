import * as v from 'valibot';
import { sampledMetric } from '../../model/measurements';

/** Only what the migration reads. All else is checked afterwards, as in any run. */
const version1 = v.looseObject({
  run: v.looseObject({ collector: v.optional(v.string()) }),
  knows: v.looseObject({ positions: v.string(), originalPositions: v.boolean() }),
  metrics: v.array(v.looseObject({ name: v.string(), unit: v.picklist(['ms', 'count', 'bytes']) })),
  threads: v.array(v.looseObject({ samples: v.unknown() })),
  regions: v.array(v.looseObject({})),
});

/** Version 1 has one measurement, whose samples stand in the threads. */
function toVersion2(header: v.InferOutput<typeof version1>): unknown {
  const { run, knows: known, metrics, threads, regions } = header;
  const knows = {
    ...known,
    rawTicks: known.positions === 'line-totals' && run.collector !== 'vtune',
  };
  const measurement = {
    metrics: metrics.map((metric) => ({ ...metric, ...sampledMetric(metric.name, metric.unit) })),
    knows,
    tracks: threads.map(({ samples }, thread) => ({ thread, knows, samples })),
    regions: regions.map((region) => ({ ...region, knows })),
  };
  return {
    ...header,
    run: { ...run, origin: run.collector === undefined ? 'imported' : 'recorded' },
    hasOriginalPositions: known.originalPositions,
    measurements: [measurement],
  };
}

/** Each turns a header into that of the next version. The first takes version 1. */
export const MIGRATIONS: v.GenericSchema<unknown, unknown>[] = [
  v.pipe(version1, v.transform(toVersion2)),
];
