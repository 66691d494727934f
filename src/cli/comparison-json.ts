import { rounded } from '../engine/engine';
import type { Change, ComparisonRow, ComparisonSummary, WholeChange } from '../engine/engine';

function changeJson(change: Change): object {
  const { base, head, difference, ratio, noise, interval, verdict, conclusive, moreRuns } = change;
  return {
    verdict,
    conclusive,
    base: rounded(base, 6),
    head: rounded(head, 6),
    difference: rounded(difference, 6),
    noise: rounded(noise, 6),
    ratio: ratio === null ? null : rounded(ratio, 4),
    interval: { low: rounded(interval.low, 6), high: rounded(interval.high, 6) },
    moreRuns,
  };
}

export function summaryJson(summary: ComparisonSummary): object {
  const { metric, whole, wholes, headline, withheld, runCounts, inTurns } = summary;
  const timeJson = (wanted: WholeChange['kind']): object | null => {
    const found = wholes.find(({ kind }) => kind === wanted);
    return found ? changeJson(found) : null;
  };
  return {
    metric: metric.name,
    unit: metric.unit,
    column: summary.column,
    runs: { ...runCounts, inTurns },
    overall: {
      ...changeJson(whole),
      of: whole.name,
      headline,
      advice: summary.advice,
      withheld,
      elapsed: timeJson('elapsed'),
      cpu: timeJson('cpu'),
    },
  };
}

export function rowJson(row: ComparisonRow, { metric }: ComparisonSummary): object {
  const place = row.headPlace ?? row.basePlace;
  const ms = (value: number): number | null => (metric.unit === 'ms' ? rounded(value) : null);
  return {
    name: row.name,
    file: place?.file ?? null,
    line: place?.line ?? null,
    endLine: place?.endLine ?? null,
    inferred: row.inferred,
    baseLine: row.basePlace?.line ?? null,
    baseMs: ms(row.baseValue),
    headMs: ms(row.headValue),
    ...changeJson(row),
  };
}
