import { hasRow, type RowSums } from '../slice/sums';
import type { Basis, Page, PageQuery, TableQuery } from '../view-types';

/** How to order the groups of a table without making a row for each. */
export interface Sortable {
  sums: RowSums;
  includes?(group: number): boolean;
  nameOf(group: number): string;
  fileOf(group: number): string;
  lineOf(group: number): number;
}

export function compareText(a: string, b: string): number {
  const [lowerA, lowerB] = [a.toLowerCase(), b.toLowerCase()];
  return Number(lowerA > lowerB) - Number(lowerA < lowerB);
}

/** The groups that have samples, in the order asked for up to the end of the query's page. */
export function sortedGroups(table: Sortable, query: TableQuery): number[] {
  const { sortBy = 'self', reversed, offset = 0, limit = Infinity } = query;
  const { cost, self, total } = table.sums;
  const groups: number[] = [];
  for (let group = 0; group < total.length; group++) {
    if (hasRow(table.sums, group) && (table.includes?.(group) ?? true)) {
      groups.push(group);
    }
  }
  const bySelf = (a: number, b: number): number => self.values[b] - self.values[a];
  const byTotal = (a: number, b: number): number => total.values[b] - total.values[a];
  const orders: Record<typeof sortBy, (a: number, b: number) => number> = {
    cost: (a, b) => cost.values[b] - cost.values[a] || bySelf(a, b) || byTotal(a, b),
    self: (a, b) => bySelf(a, b) || self.samples[b] - self.samples[a] || byTotal(a, b),
    total: (a, b) => byTotal(a, b) || bySelf(a, b),
    name: (a, b) => compareText(table.nameOf(a), table.nameOf(b)) || bySelf(a, b),
    file: (a, b) =>
      compareText(table.fileOf(a), table.fileOf(b)) || table.lineOf(a) - table.lineOf(b),
  };
  if (sortBy !== 'name' && sortBy !== 'file' && !reversed && offset + limit < groups.length) {
    // Only the groups up to the page's end need to be in order. Sorting the bare figures, which is
    // many times quicker, gives the least that reaches the page; only groups at or above it are
    // sorted.
    const { values } = table.sums[sortBy];
    const figures = new Float64Array(groups.map((group) => values[group])).sort();
    const least = figures[groups.length - 1 - offset - limit];
    const leading = groups.filter((group) => values[group] >= least).sort(orders[sortBy]);
    return leading.concat(groups.filter((group) => values[group] < least));
  }
  groups.sort(orders[sortBy]);
  return reversed ? groups.reverse() : groups;
}

export function pageItems<T>(items: T[], { offset = 0, limit = Infinity }: PageQuery): T[] {
  return items.slice(offset, offset + limit);
}

export function page<Item, Row>(
  basis: Basis,
  items: Item[],
  query: PageQuery,
  toRow: (item: Item) => Row,
): Page<Row> {
  return { basis, rows: pageItems(items, query).map(toRow), rowCount: items.length };
}
