import { NONE, UNKNOWN_POSITION, type ScriptIndex } from '../../../model/profile';
import { deoptRows } from '../runtime/deopts';
import { costByFrame } from '../cost/cost-sums';
import { functionRow } from '../functions/functions';
import { hottestShare, linesBasis, linesOfScript, matchingLines } from './lines';
import type { Slice } from '../../slice/slice';
import { hasRow } from '../../slice/sums';
import type { FunctionRow, LineRow, ScriptHeat, ViewQuery } from '../../view-types';

/** On colder lines there are too few samples to single out an expression. */
const HOT_LINE_SHARE = 0.02;

/** Everything that is painted on one file. */
export function scriptHeatView(slice: Slice, { script }: ViewQuery<'scriptHeat'>): ScriptHeat {
  const lines = linesOfScript(slice, matchingLines(slice), script);
  return {
    basis: linesBasis(slice),
    lines,
    functions: functionsOfScript(slice, script),
    deopts: deoptRows(slice).filter((row) => row.script === script),
    hotExpressions: hotExpressions(slice, script, lines),
    hottestShare: hottestShare(slice),
  };
}

function functionsOfScript(slice: Slice, script: ScriptIndex): FunctionRow[] {
  const sums = slice.matchingFunctions();
  const rows: FunctionRow[] = [];
  slice.profile.functions.script.forEach((scriptOfFunction, func) => {
    if (scriptOfFunction === script && hasRow(sums, func)) {
      rows.push(functionRow(slice, sums, func));
    }
  });
  return rows.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

function hotExpressions(
  slice: Slice,
  script: ScriptIndex,
  lines: LineRow[],
): ScriptHeat['hotExpressions'] {
  const { frames } = slice.profile;
  const table = slice.index.lines();
  const sums = costByFrame(slice);
  const hotLines = lines.filter((row) => (row.cost ?? row.self).share >= HOT_LINE_SHARE);
  const columnsByLine = new Map(hotLines.map(({ line }) => [line, new Map<number, number>()]));
  table.ofFrame.forEach((line, frame) => {
    const column = frames.column[frame];
    if (line !== NONE && table.script[line] === script && column !== UNKNOWN_POSITION) {
      const columns = columnsByLine.get(frames.line[frame]);
      columns?.set(column, (columns.get(column) ?? 0) + sums.values[frame]);
    }
  });
  return hotLines.flatMap(({ line, cost, self }) => {
    const { value } = cost ?? self;
    const hottest = [...(columnsByLine.get(line) ?? [])].sort((a, b) => b[1] - a[1]).at(0);
    return hottest ? [{ line, column: hottest[0], shareOfLine: hottest[1] / value }] : [];
  });
}
