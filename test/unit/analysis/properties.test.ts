// The views against a reference that looks at one sample at a time.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { SampleList } from '../../../src/model/sample-list';
import { drawnProfile } from '../../support/drawn-profile';

// Few names, so that recursion of every kind is common.
const frame = fc.record({
  name: fc.constantFrom(...'abcde'),
  line: fc.integer({ min: 1, max: 6 }),
});
const stacks = fc.array(fc.array(frame, { minLength: 1, maxLength: 9 }), {
  minLength: 1,
  maxLength: 40,
});
const range = fc.tuple(fc.nat(15), fc.nat(45));

type Stack = { name: string; line: number }[];

function viewsOf(all: Stack[]) {
  const rows = all.map((stack) => `1 ${stack.map((f) => `${f.name}:${f.line}`).join(' > ')}`);
  return new ProfileViews(drawnProfile(rows.join('\n')));
}

function check(property: (views: ProfileViews, selection: object, samples: Stack[]) => void) {
  const run = (all: Stack[], [fromMs, length]: [number, number]) => {
    property(viewsOf(all), { fromMs, toMs: fromMs + length }, all.slice(fromMs, fromMs + length));
  };
  fc.assert(fc.property(stacks, range, run), { seed: 20261225, numRuns: 200 });
}

/** Counts each key once for each sample that has it. */
function tally(samples: Stack[], keysOf: (stack: Stack) => (string | number)[]) {
  const counts = {};
  for (const key of samples.flatMap((stack) => [...new Set(keysOf(stack))])) {
    counts[key] = (counts[key] ?? 0) + 1;
  }
  return counts;
}

const byKey = (rows, key: string, figure: string) =>
  Object.fromEntries(
    rows.filter((row) => row[figure].samples > 0).map((row) => [row[key], row[figure].samples]),
  );

it.each([
  ['functions', 'name'],
  ['lines', 'line'],
] as const)('counts recursion once in the table of %s', (view, key) => {
  check((views, selection, samples) => {
    const { rows } = views.view(view, selection, {});
    expect(byKey(rows, key, 'self')).toEqual(tally(samples, (stack) => [stack.at(-1)![key]]));
    expect(byKey(rows, key, 'total')).toEqual(tally(samples, (stack) => stack.map((f) => f[key])));
    const shares = rows.reduce((sum, row) => sum + row.self.share, 0);
    expect(shares).toBeCloseTo(samples.length > 0 ? 1 : 0);
  });
});

it('counts a sample once for each caller and callee', () => {
  check((views, selection, samples) => {
    const { name, functionId } = views.view('functions', {}, {}).rows[0];
    const { callers, callees } = views.view('calls', selection, { functionId });
    const neighbours = (step: number) => (stack: Stack) =>
      stack.filter((_, index) => stack[index + step]?.name === name).map((f) => f.name);
    expect(byKey(callers, 'name', 'total')).toEqual(tally(samples, neighbours(1)));
    expect(byKey(callees, 'name', 'total')).toEqual(tally(samples, neighbours(-1)));
  });
});

it.each(['top-down', 'bottom-up'] as const)('has a %s row for each path', (direction) => {
  check((views, selection, samples) => {
    const path: string[] = [];
    const rows = views.view('tree', selection, { direction, expanded: 'all' }).rows.map((row) => {
      path.splice(row.depth, Infinity, row.name);
      return { ...row, path: path.join('') };
    });
    const prefixes = (stack: Stack) => {
      const names = (direction === 'top-down' ? stack : stack.toReversed()).map((f) => f.name);
      return names.map((_, depth) => names.slice(0, depth + 1).join(''));
    };
    expect(byKey(rows, 'path', 'total')).toEqual(tally(samples, prefixes));
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
  });
});

it('has self, children and trimmed calls that add up, for every Trim and Fold', () => {
  const percent = fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 100 }));
  const property = fc.property(stacks, percent, percent, (all, trimPercent, foldPercent) => {
    const query = { direction: 'top-down', trimPercent, foldPercent, expanded: 'all' } as const;
    const { rows, hidden } = viewsOf(all).view('tree', {}, query);
    // What is missing under the tree's top and under each row can only have been trimmed.
    const missing = new Map<number | null, number>([[null, 1]]);
    rows.forEach(({ total, self, parentRow }, row) => {
      missing.set(row, total.share - self.share);
      missing.set(parentRow, missing.get(parentRow)! - total.share);
    });
    const shares = [...missing.values()];
    expect(Math.min(...shares)).toBeGreaterThan(-1e-9);
    expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(hidden.trimmedShare, 9);
    expect(100 * hidden.trimmedShare).toBeLessThanOrEqual(hidden.trimmedNodes * trimPercent);
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
  });
  fc.assert(property, { seed: 20261231, numRuns: 300 });
});

it('spreads exactly the busy time over the timeline', () => {
  check((views) => {
    const { series } = views.view('timeline', {}, { buckets: 7, by: 'state' });
    const sum = series.flatMap(({ values }) => values).reduce((a, b) => a + b);
    expect(sum).toBeCloseTo(views.view('functions', {}, {}).basis.busyValue);
  });
});

it('sorts samples by time, and lets each last until the next', () => {
  const times = fc.array(fc.nat(1000), { minLength: 1, maxLength: 300, size: 'max' });
  const property = fc.property(times, (unsorted) => {
    const list = new SampleList();
    unsorted.forEach((time, stack) => list.add(stack, time));
    list.endTime = 1001;
    const { stack, values } = list.toTable([0], 0);
    const sorted = unsorted.toSorted((a, b) => a - b);
    expect(Array.from(stack, (row) => unsorted[row])).toEqual(sorted);
    expect([...values[0]!]).toEqual(sorted.map((time, row) => (sorted[row + 1] ?? 1001) - time));
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
