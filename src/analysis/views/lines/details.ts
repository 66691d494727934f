import { hasLineTotals } from '../../../model/measurements';
import { calleesOf, callersOf, callsView } from '../functions/calls';
import { costParts } from '../cost/cost-parts';
import { entryPointRows } from '../runtime/entry-points';
import { functionRow } from '../functions/functions';
import { allLines, hottestShare, lineRow, linesBasis, linesOfScript, matchingLines } from './lines';
import type { LineTable } from '../../indexes/profile-index';
import type { Slice } from '../../slice/slice';
import { hasRow } from '../../slice/sums';
import type {
  FunctionDetails,
  FunctionRow,
  LineDetails,
  LineRow,
  ViewQuery,
} from '../../view-types';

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
  const heatOf = ({ cost, self }: LineRow): number => (cost ?? self).value;
  const hottestLine = own.toSorted((a, b) => heatOf(b) - heatOf(a)).at(0)?.line ?? func.line;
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
  // Without a filter, a line that has samples only in another metric is still worth a look.
  const sources = slice.filtersRows ? [slice] : metricSlices;
  const line = linesHolding(table, query).find((candidate) =>
    sources.some((source) => hasRow(matchingLines(source), candidate)),
  );
  if (line === undefined) {
    return null;
  }
  const row = lineRow(slice, matchingLines(slice), line);
  return {
    basis: linesBasis(slice),
    line: row,
    function: functionRow(slice, slice.allFunctions(), row.functionId),
    costParts: row.cost ? costParts(slice, line) : [],
    callers: callersOf(slice, index.byFunction.ofStack, row.functionId),
    callees: hasLineTotals(slice.knows) ? calleesOf(slice, table.ofStack, line) : [],
    entryPoints: entryPointRows(slice, (frame) => table.ofFrame[frame] === line),
    metrics: metricSlices.map((other) => {
      const { cost, self } = lineRow(other, allLines(other), line);
      return { metric: other.metric, cost, self };
    }),
  };
}

/** The row of the line itself and the blocks around it, from the innermost. */
function linesHolding(table: LineTable, { script, line }: ViewQuery<'lineDetails'>): number[] {
  const rows: number[] = [];
  for (let row = 0; row < table.size; row++) {
    if (table.script[row] === script && table.line[row] <= line && line <= table.endLine[row]) {
      rows.push(row);
    }
  }
  return rows.sort((a, b) => table.line[b] - table.line[a]);
}
