import { hasLineTotals } from '../../model/measurements';
import type { ComparisonRow, ComparisonTableQuery } from './comparison-types';
import { hasRow } from '../slice/sums';
import { compareText } from '../views/paging';
import type { ComparedSlices } from './compared-slices';
import type { ComparedTable } from './compared-table';
import { mean } from './statistics';

/** A row that the filter accepts in any run is compared whole, or it would seem new or gone. */
export function comparisonRows(
  compared: ComparedSlices,
  { items, groupings }: ComparedTable,
  leftOut: ReadonlySet<number>,
): ComparisonRow[] {
  const { slices, column } = compared;
  const sums = slices.map((slice, run) => slice.sumBy(groupings[run]));
  const accepted = slices.map((slice, run) =>
    slice.filtered(groupings[run], sums[run], (item) => {
      const { places, ...facts } = items[item];
      return { ...facts, file: (places.head ?? places.base)?.file ?? null };
    }),
  );
  const amounts = items.map((_, item) => sums.map((run) => run[column].amount(item)));
  const sizes = amounts.map((perRun) => compared.meanAmount(perRun));
  const allSizes = sizes.reduce((sum, size) => sum + size, 0);

  return items.flatMap(
    ({ name, category, text, inferred = false, places, isOnBothSides }, item) => {
      const isListed = !leftOut.has(item) && (places.base ?? places.head) !== undefined;
      if (sizes[item] === 0 || !isListed || !accepted.some((run) => hasRow(run, item))) {
        return [];
      }
      const { base = null, head = null } = places;
      const [inBase, inHead] = [base, head].map(
        (place) => place !== null || isOnBothSides === true,
      );
      const weight = sizes[item] / allSizes;
      const values = compared.bySide(amounts[item].map(({ value }) => value));
      return {
        name,
        category,
        text,
        inferred: inferred && column === 'cost',
        basePlace: base,
        headPlace: head,
        baseValue: mean(values.base),
        headValue: mean(values.head),
        ...compared.judgeRow(amounts[item], { weight, inBase, inHead }),
      };
    },
  );
}

/** Totals need stacks, and on lines a position in every frame too. */
export function canCompareTotals(
  { slices }: ComparedSlices,
  table: ComparisonTableQuery['table'],
): boolean {
  return slices.every((slice) =>
    table === 'lines' ? hasLineTotals(slice.knows) : slice.knows.stacks,
  );
}

export function sortRows(rows: ComparisonRow[], query: ComparisonTableQuery): ComparisonRow[] {
  const { sortBy = 'difference' } = query;
  const ratioOf = ({ ratio }: ComparisonRow): number => ratio ?? Number.MAX_VALUE;
  const isSame = ({ verdict }: ComparisonRow): number => Number(verdict === 'same');
  const orders: Record<typeof sortBy, (a: ComparisonRow, b: ComparisonRow) => number> = {
    difference: (a, b) => Math.abs(b.difference) - Math.abs(a.difference) || b.head - a.head,
    verdict: (a, b) => isSame(a) - isSame(b) || orders.difference(a, b),
    base: (a, b) => b.base - a.base,
    head: (a, b) => b.head - a.head,
    ratio: (a, b) => ratioOf(b) - ratioOf(a),
    name: (a, b) => compareText(a.name, b.name),
  };
  const sorted = rows.toSorted(orders[sortBy]);
  return query.reversed ? sorted.reverse() : sorted;
}
