import type { Figure, Metric } from '../analysis/view-types';

export type FlatRow = Record<string, string | number | null>;

/** Times are kept to the microsecond that profilers measure in. */
export function rounded(value: number, digits = 3): number {
  return Number(value.toFixed(digits));
}

/**
 * A figure as the fields that JSON and CSV give it, such as `selfSamples`, `selfMs`, `selfValue`
 * and `selfPercent`. `Value` is in the metric's unit; `Ms` repeats it if that is time.
 */
export function flatFigure(prefix: string, figure: Figure | null, metric: Metric): FlatRow {
  const field = (name: string): string => (prefix ? prefix + name : name.toLowerCase());
  const value = figure && rounded(figure.value);
  return {
    [field('Samples')]: figure?.samples ?? null,
    [field('Ms')]: metric.unit === 'ms' ? value : null,
    [field('Value')]: value,
    [field('Percent')]: figure && rounded(100 * figure.share),
  };
}

export function flatSelfAndTotal(
  { self, total }: { self: Figure; total: Figure | null },
  metric: Metric,
): FlatRow {
  return { ...flatFigure('self', self, metric), ...flatFigure('total', total, metric) };
}
