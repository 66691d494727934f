import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withChildren } from '../../../src/webview/grid/nested-rows';

const table = fc.array(
  fc.record({ children: fc.array(fc.nat(), { maxLength: 4 }), open: fc.boolean() }),
  {
    maxLength: 30,
    size: 'max',
  },
);

it('gives any page of a table with open rows as a slice of the whole', async () => {
  const property = fc.asyncProperty(
    table,
    fc.nat(80),
    fc.nat(20),
    async (parents, offset, limit) => {
      const whole = [];
      const open = {};
      for (const [ordinal, parent] of parents.entries()) {
        const parentIndex = whole.length;
        whole.push([ordinal, undefined, null]);
        if (parent.open && parent.children.length > 0) {
          open[ordinal] = parent.children.length;
          whole.push(...parent.children.map((child) => [ordinal, child, parentIndex]));
        }
      }
      const fetchParents = async (from, count) => ({
        rows: parents.slice(from, from + count),
        rowCount: parents.length,
      });

      const page = await withChildren(
        fetchParents,
        open,
        (parent) => parent.children,
      )(offset, limit);
      expect(page.rowCount).toBe(whole.length);
      expect(page.rows.map((row) => [row.ordinal, row.child, row.nesting.parentIndex])).toEqual(
        whole.slice(offset, offset + limit),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
