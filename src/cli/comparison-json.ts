import { rounded } from '../engine/engine';
import type { Change, ComparisonRow, ComparisonSummary } from '../engine/engine';

function changeJson({ base, head, difference, ratio, noise, verdict }: Change): object {
  return {
    verdict,
    base: rounded(base, 6),
    head: rounded(head, 6),
    difference: rounded(difference, 6),
    noise: rounded(noise, 6),
    ratio: ratio === null ? null : rounded(ratio, 4),
  };
}

export function summaryJson({ metric, whole, headline }: ComparisonSummary): object {
  return { metric: metric.name, unit: metric.unit, overall: { ...changeJson(whole), headline } };
}

export function rowJson(row: ComparisonRow, { metric }: ComparisonSummary): object {
  const place = row.headPlace ?? row.basePlace;
  const ms = (value: number): number | null => (metric.unit === 'ms' ? rounded(value) : null);
  return {
    name: row.name,
    file: place?.file ?? null,
    line: place?.line ?? null,
    endLine: place?.endLine ?? null,
    baseLine: row.basePlace?.line ?? null,
    baseMs: ms(row.baseValue),
    headMs: ms(row.headValue),
    ...changeJson(row),
  };
}
