import { sampledMetric } from '../../model/measurements';
import { NONE, TIME_METRIC, type Metric } from '../../model/profile';
import { parseCount, parseMilliseconds, parseScaledCount } from './report-numbers';

export interface MetricColumn {
  index: number;
  metric: Metric;
  parse: (cell: string) => number;
}

/** Where a report has what Heatline reads. A column that it lacks is `NONE`. */
export interface ReportColumns {
  stack: number;
  function: number;
  file: number;
  line: number;
  metrics: MetricColumn[];
}

const EVENT_PREFIX = /^hardware event count: ?/i;
/** Such as `INST_RETIRED.ANY`, in a report whose headers were shortened. */
const BARE_EVENT = /^[a-z][a-z0-9]*[_.][\w.:=]+$/i;
/** The counts that the hardware analyses show under a name of their own. */
const NAMED_COUNT = /^(clockticks|instructions retired|loads|stores|llc miss count)$/i;
const SCALE_SUFFIX = / \(([KMB])\)$/i;
const SCALES: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9 };

export function findColumns(headers: string[]): ReportColumns {
  const lowerCase = headers.map((header) => header.toLowerCase());
  // Of two `Source File` columns, the first is the sampled line's and the second its function's.
  const first = (...names: string[]): number =>
    names.map((name) => lowerCase.indexOf(name)).find((index) => index !== NONE) ?? NONE;
  const metrics = headers.flatMap((header, index) => metricColumn(header, index) ?? []);
  return {
    stack: first('function stack', 'source function stack'),
    function: first('function', 'source function'),
    file: first('source file path', 'source file'),
    line: first('source line'),
    metrics: metrics.filter(
      (column) => column === metrics.find(({ metric }) => metric.name === column.metric.name),
    ),
  };
}

/** Only self figures are read: totals follow from the tree, and ratios cannot be added up. */
function metricColumn(header: string, index: number): MetricColumn | undefined {
  const scale = SCALE_SUFFIX.exec(header)?.[1].toUpperCase();
  const name = header.replace(SCALE_SUFFIX, '').replace(/: ?self$/i, '');
  if (/^cpu time( \(s\))?$/i.test(name)) {
    return { index, metric: TIME_METRIC, parse: parseMilliseconds };
  }
  const isEvent = EVENT_PREFIX.test(name) || BARE_EVENT.test(name);
  if (/: ?total$/i.test(name) || !(isEvent || NAMED_COUNT.test(name))) {
    return undefined;
  }
  return {
    index,
    metric: sampledMetric(isEvent ? name.replace(EVENT_PREFIX, '').toUpperCase() : name, 'count'),
    parse: scale ? (cell) => parseScaledCount(cell, SCALES[scale]) : parseCount,
  };
}
