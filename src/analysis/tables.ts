import type { SelfAndTotal } from './sums';
import type { Basis, Page, PageQuery, TableQuery } from './view-types';

/** How to order the groups of a table without making a row for each. */
export interface Sortable {
  sums: SelfAndTotal;
  nameOf(group: number): string;
  fileOf(group: number): string;
  lineOf(group: number): number;
}

export function compareText(a: string, b: string): number {
  const [lowerA, lowerB] = [a.toLowerCase(), b.toLowerCase()];
  return Number(lowerA > lowerB) - Number(lowerA < lowerB);
}

/** The groups that have samples, in the order asked for. */
export function sortedGroups(table: Sortable, { sortBy = 'self', reversed }: TableQuery): number[] {
  const { self, total } = table.sums;
  const groups: number[] = [];
  for (let group = 0; group < total.length; group++) {
    if (total.has(group)) {
      groups.push(group);
    }
  }
  const bySelf = (a: number, b: number): number => self.values[b] - self.values[a];
  const byTotal = (a: number, b: number): number => total.values[b] - total.values[a];
  const orders: Record<typeof sortBy, (a: number, b: number) => number> = {
    self: (a, b) => bySelf(a, b) || self.samples[b] - self.samples[a] || byTotal(a, b),
    total: (a, b) => byTotal(a, b) || bySelf(a, b),
    name: (a, b) => compareText(table.nameOf(a), table.nameOf(b)) || bySelf(a, b),
    file: (a, b) =>
      compareText(table.fileOf(a), table.fileOf(b)) || table.lineOf(a) - table.lineOf(b),
  };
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
