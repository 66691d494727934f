/**
 * Figures as the fields that JSON and CSV give them. A `value` is in the metric's unit, and `ms`
 * repeats it if that is time. The fields are spelled out because computed ones are far slower.
 */
import type { Figure, Metric } from '../analysis/view-types';

export type FlatRow = Record<string, string | number | null>;

/** Times are kept to the microsecond that profilers measure in. */
export function rounded(value: number, digits = 3): number {
  const scale = 10 ** digits;
  return Math.round(value * scale) / scale;
}

export function flatFigure(figure: Figure | null, metric: Metric): FlatRow {
  const value = figure && rounded(figure.value);
  return {
    samples: figure && figure.samples,
    ms: metric.unit === 'ms' ? value : null,
    value,
    percent: figure && rounded(100 * figure.share),
  };
}

/** Adds the fields to `row`. Joining objects, by a spread or `Object.assign`, is far slower. */
export function withTotal(row: FlatRow, total: Figure | null, metric: Metric): FlatRow {
  const { samples, ms, value, percent } = flatFigure(total, metric);
  row.totalSamples = samples;
  row.totalMs = ms;
  row.totalValue = value;
  row.totalPercent = percent;
  return row;
}

export function withCost(row: FlatRow, cost: Figure | null, metric: Metric): FlatRow {
  const { samples, ms, value, percent } = flatFigure(cost, metric);
  row.costSamples = samples;
  row.costMs = ms;
  row.costValue = value;
  row.costPercent = percent;
  return row;
}

export function withSelfAndTotal(
  row: FlatRow,
  { self, total }: { self: Figure; total: Figure | null },
  metric: Metric,
): FlatRow {
  const { samples, ms, value, percent } = flatFigure(self, metric);
  row.selfSamples = samples;
  row.selfMs = ms;
  row.selfValue = value;
  row.selfPercent = percent;
  return withTotal(row, total, metric);
}
