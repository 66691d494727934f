import { rounded, type Figure, type NamedFigure, type WaitRow } from '../../engine/engine';
import type { Explanation } from './explanation';
import { fitted } from './fit';

export function explanationJson(explanation: Explanation): string {
  return fitted(explanation, (shortened) => JSON.stringify(fieldsOf(shortened)));
}

function percentOf(figure: Figure | null): number | null {
  return figure && rounded(100 * figure.share, 1);
}

function partJson(part: NamedFigure): object {
  return { name: part.name, percent: percentOf(part) };
}

function waitJson(row: WaitRow): object {
  const { file, line, text, count, stillWaiting, inARow } = row;
  return {
    file,
    line,
    source: text ?? null,
    waitMs: rounded(row.waitMs),
    count,
    maxMs: rounded(row.maxMs),
    stillWaiting,
    standing: row.isStanding,
    estimated: row.isEstimate,
    inARow: inARow?.count ?? null,
  };
}

function fieldsOf(explanation: Explanation): object {
  const {
    title,
    overview,
    basis,
    waitingMs,
    spending,
    waits,
    lines,
    unplaced,
    findings,
    cautions,
    next,
  } = explanation;
  const { metric } = basis;
  return {
    title,
    collector: overview.run.collector ?? null,
    durationMs: rounded(overview.durationMs),
    metric: metric.name,
    unit: metric.unit,
    metrics: overview.metrics.map(({ name }) => name),
    totalSamples: basis.totalSamples,
    totalValue: rounded(basis.busyValue),
    waitingMs: waitingMs === null ? null : rounded(waitingMs),
    spending: spending.map(partJson),
    waits: waits && waits.map(waitJson),
    rows: lines.map(({ file, line, endLine, text, cost, inferred, costParts }) => ({
      file,
      line,
      endLine,
      source: text ?? null,
      costValue: cost && rounded(cost.value),
      costPercent: percentOf(cost),
      inferred,
      costParts: costParts.map(partJson),
    })),
    unplaced: unplaced.map((row) => ({
      name: row.name,
      file: row.place?.file ?? null,
      line: row.place?.line ?? null,
      costValue: rounded(row.value),
      costPercent: percentOf(row),
    })),
    findings: findings.map(({ kind, text, figure, from }) => ({
      kind,
      text,
      percent: percentOf(figure),
      file: from?.file ?? null,
      line: from?.line ?? null,
      percentFromLine: percentOf(from?.figure ?? null),
    })),
    warnings: cautions,
    next,
  };
}
