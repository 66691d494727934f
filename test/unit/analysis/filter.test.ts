import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { drawnProfile } from '../../support/drawn-profile';

const views = new ProfileViews(
  drawnProfile(`
    30 main:2 > spinFast#10:11
    20 main:3 > spinSlow#20:21
     4 main:3 > spinSlow#20:22
     6 main:4 > pad#1:2@C:\\app\\node_modules\\left-pad\\index.js
    [worker 1]
    30 job#30:31
    10 job#30:32 > spinFast#10:11`),
);
const selves = (filter: string) =>
  views.view('functions', { filter }, {}).rows.map((row) => `${row.name} ${row.self.samples}`);
const check = (text: string) => views.view('checkFilter', {}, { text, cursor: text.length });

it.each([
  ['spin', ['spinFast 40', 'spinSlow 24']],
  ['name ~ "SPIN" AND self > 25%', ['spinFast 40']],
  ['name = spinfast', []],
  ['self >= 30ms and self <= 30 ms', ['job 30']],
  ['total == 60', ['main 0']],
  ['pad or job and self < 5%', ['pad 6']],
  ['not (spin or main) and category != dependency', ['job 30']],
  ["package = 'left-pad'", ['pad 6']],
  ['file = "left-pad/index.js"', ['pad 6']],
  ['file ~ “node_modules\\left”', ['pad 6']],
  ['thread ~ worker', ['job 30', 'spinFast 10']],
  ['thread = main and spinFast', ['spinFast 30']],
  ['thread = "worker 1" or pad', ['job 30', 'spinFast 10', 'pad 6']],
])('chooses functions by %s', (filter, expected) => {
  expect(selves(filter)).toEqual(expected);
});

it('keeps shares of the whole, unless it narrows the threads', () => {
  const share = (filter) => views.view('functions', { filter }, {}).rows[0].self.share;
  expect(share('job')).toBe(0.3);
  expect(share('job and thread != main')).toBe(0.75);
});

it("judges a line by the line's own figures", () => {
  const { rows } = views.view('lines', { filter: 'spinSlow and self < 5%' }, {});
  expect(rows.map(({ line }) => line)).toEqual([22]);
});

it('keeps the stacks that lead to a match in the tree', () => {
  const { rows } = views.view(
    'tree',
    { filter: 'pad' },
    { direction: 'top-down', expanded: 'all' },
  );
  expect(rows.map((row) => `${row.name} ${row.total.samples}`)).toEqual(['main 6', 'pad 6']);
});

it.each([
  ['nme ~ a', 1, 'not a field'],
  ['name ~ "a', 8, 'never closed'],
  ['name > a', 6, 'compare name with'],
  ['self > 1,5%', 8, 'expected a number'],
  ['self >', 7, 'expected a number'],
  ['(a or b', 8, '")"'],
  ['a b', 3, '"and" or "or"'],
  ['a and', 6, 'expected a word'],
  ['category = mine', 12, 'not a category'],
  ['('.repeat(5000), 102, 'nest it'],
])('points at the error in %#', (text, column, message) => {
  expect(check(text).error).toEqual({ column, message: expect.stringContaining(message) });
  expect(() => selves(text)).toThrow(`at column ${column}`);
});

it.each([
  ['a and t', ['thread', 'total']],
  ['name ', ['~', '=', '!=']],
  ['category = o', ['own', 'other']],
  ['package = ', ['"left-pad"']],
  ['name ~ self ', ['and', 'or']],
])('completes %s', (text, completions) => {
  expect(check(text).completions).toEqual(completions);
});

it('either runs or points at a column, whatever is typed', () => {
  const piece = fc.constantFrom(...'name self and or not ( ) ~ > = " 5% a \\ !'.split(' '), ' ');
  const property = fc.property(fc.array(piece, { maxLength: 10 }), (pieces) => {
    const text = pieces.join(' ');
    const { error } = check(text);
    if (error) {
      expect(error.column).toBeLessThanOrEqual(text.length + 1);
    } else {
      expect(selves(text).length).toBeLessThanOrEqual(5);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
