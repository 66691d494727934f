/** Lets the rows of a paged table open into children that the rows themselves carry. */
import type { Nesting } from './grid-types';
import type { FetchPage, RowPage } from './rows';

export interface NestedRow<Parent, Child> {
  parent: Parent;
  /** Absent in the parent's own row. */
  child?: Child;
  /** The parent's place among the parents. */
  ordinal: number;
  nesting: Nesting;
}

/** How many children each open parent has, by its ordinal. */
export type OpenParents = Record<number, number>;

export function withChildren<Page extends RowPage<unknown>, Child>(
  fetchParents: FetchPage<Page>,
  open: OpenParents,
  childrenOf: (parent: Page['rows'][number]) => Child[],
): FetchPage<Omit<Page, 'rows'> & RowPage<NestedRow<Page['rows'][number], Child>>> {
  const childrenBefore = (ordinal: number): number =>
    Object.entries(open).reduce((sum, [at, count]) => sum + (Number(at) < ordinal ? count : 0), 0);

  return async (offset, limit) => {
    // Whichever parents are open, the first row asked for is not before this one's.
    const slack = childrenBefore(Infinity);
    const first = Math.max(0, offset - slack);
    const page = await fetchParents(first, limit + slack);
    const firstIndex = first + childrenBefore(first);

    const rows: NestedRow<Page['rows'][number], Child>[] = [];
    page.rows.forEach((parent, position) => {
      const ordinal = first + position;
      const children = childrenOf(parent);
      const expanded = children.length > 0 ? ordinal in open : undefined;
      const childNesting = { depth: 1, expanded: undefined, parentIndex: firstIndex + rows.length };
      rows.push({ parent, ordinal, nesting: { depth: 0, expanded, parentIndex: null } });
      for (const child of expanded ? children : []) {
        rows.push({ parent, child, ordinal, nesting: childNesting });
      }
    });
    const start = offset - firstIndex;
    return { ...page, rows: rows.slice(start, start + limit), rowCount: page.rowCount + slack };
  };
}
