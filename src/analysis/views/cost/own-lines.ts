import { allLines, linesBasis, sortedLines, tableRow } from '../lines/lines';
import type { Slice } from '../../slice/slice';
import { NO_AMOUNT, plus } from '../../slice/sums';
import { page } from '../paging';
import type { OwnLineRow, OwnLines, TableQuery } from '../../view-types';
import { costParts } from './cost-parts';
import { elsewhereRows } from './elsewhere';

export function ownLinesView(slice: Slice, query: TableQuery): OwnLines {
  const { index } = slice;
  const { script } = index.lines();
  const { cost } = allLines(slice);
  const hasCost = (line: number): boolean =>
    cost.has(line) && index.scriptOwner(script[line]).category === 'own';
  let onLines = NO_AMOUNT;
  for (let line = 0; line < cost.length; line++) {
    if (hasCost(line) && slice.showsScript(script[line])) {
      onLines = plus(onLines, cost.amount(line));
    }
  }
  const { sortBy = 'cost' } = query;
  const lines = sortedLines(slice, { ...query, sortBy }, hasCost);
  const toRow = (line: number): OwnLineRow => ({
    ...tableRow(slice, line),
    costParts: costParts(slice, line),
  });
  return {
    ...page(linesBasis(slice, sortBy), lines, query, toRow),
    onLines: slice.figure(onLines),
    elsewhere: elsewhereRows(slice),
  };
}
