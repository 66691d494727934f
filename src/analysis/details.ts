import { NONE } from '../model/profile';
import { calleesOf, callersOf, callsView } from './calls';
import { entryPointRows } from './entry-points';
import { functionRow } from './functions';
import { allLines, hasLineTotals, hottestShare, lineRow, linesBasis, linesOfScript } from './lines';
import type { Slice } from './slice';
import type { FunctionDetails, FunctionRow, LineDetails, LineRow, ViewQuery } from './view-types';

const MAX_SOURCE_LINES = 400;
const MAX_SOURCE_LINE_LENGTH = 500;

export function functionDetailsView(
  slice: Slice,
  query: ViewQuery<'functionDetails'>,
): FunctionDetails | null {
  const calls = callsView(slice, query);
  if (!calls) {
    return null;
  }
  const basis = slice.basis(...calls.basis.notes, ...linesBasis(slice).notes);
  const details = { ...calls, basis, hottestShare: hottestShare(slice) };
  const { functionId, script, line, endLine } = calls.function;
  if (script === null) {
    return { ...details, source: null, lines: [] };
  }
  // The functions nested in it are in the listing, so their lines have heat too.
  const lines = linesOfScript(slice, allLines(slice), script).filter(
    (row) =>
      row.functionId === functionId ||
      (line !== null && endLine !== null && row.line >= line && row.line <= endLine),
  );
  return { ...details, source: sourceOf(slice, calls.function, lines), lines };
}

function sourceOf(slice: Slice, func: FunctionRow, lines: LineRow[]): FunctionDetails['source'] {
  const text = func.script === null ? null : slice.index.textLines(func.script);
  if (!text || func.line === null) {
    return null;
  }
  const lastLine = func.endLine ?? Math.max(func.line, lines.at(-1)?.line ?? 0);
  const own = lines.filter(({ functionId }) => functionId === func.functionId);
  const hottestLine = own.toSorted((a, b) => b.self.value - a.self.value).at(0)?.line ?? func.line;
  const centred = Math.min(hottestLine - MAX_SOURCE_LINES / 2, lastLine - MAX_SOURCE_LINES + 1);
  const firstLine = Math.max(func.line, centred);
  const shown = text.slice(firstLine - 1, Math.min(lastLine, firstLine - 1 + MAX_SOURCE_LINES));
  return { firstLine, lines: shown.map((line) => line.slice(0, MAX_SOURCE_LINE_LENGTH)) };
}

/** `metricSlices` is the same selection in each of the profile's metrics. */
export function lineDetailsView(
  slice: Slice,
  metricSlices: Slice[],
  query: ViewQuery<'lineDetails'>,
): LineDetails | null {
  const { index } = slice;
  const table = index.lines();
  const line = table.line.findIndex(
    (number, candidate) => number === query.line && table.script[candidate] === query.script,
  );
  if (line === NONE || !metricSlices.some((other) => allLines(other).total.has(line))) {
    return null;
  }
  const row = lineRow(slice, allLines(slice), line);
  return {
    basis: linesBasis(slice),
    line: row,
    function: functionRow(slice, slice.allFunctions(), row.functionId),
    callers: callersOf(slice, index.byFunction.ofStack, row.functionId),
    callees: hasLineTotals(slice) ? calleesOf(slice, table.ofStack, line) : [],
    entryPoints: entryPointRows(slice, (frame) => table.ofFrame[frame] === line),
    metrics: metricSlices.map((other) => ({
      metric: other.metric,
      self: other.figure(allLines(other).self.amount(line)),
    })),
  };
}
