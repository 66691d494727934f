import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LineTracker } from '../../../src/sources/edits/line-tracker';

/** Where each line went: its number, with `*` if it changed, or `-`. */
function follow(before: string[], after: string[]) {
  const tracker = new LineTracker(before.join('\n'), after.join('\n'));
  return before
    .map((_, index) => tracker.toAfter(index + 1))
    .map((to) => (to ? `${to.line}${to.changed ? '*' : ''}` : '-'))
    .join(' ');
}

const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word}(${index});`);

describe('LineTracker', () => {
  it.each([
    ['no change', 'a b c', 'a b c', '1 2 3'],
    ['an insertion', 'a b c', 'a x y b c', '1 4 5'],
    ['a deletion', 'a b c', 'a c', '1 - 2'],
    ['a rewritten line', 'a b c', 'a x c', '1 2* 3'],
    ['a rewritten line below a new one', 'a f(1) c', 'a new f(2) c', '1 3* 4'],
    ['three lines rewritten as one', 'a p f(1) q c', 'a f(2) c', '1 - 2* - 3'],
    ['a moved line', 'a b c d', 'b c d a', '4 1 2 3'],
    ['a copied line', 'a b c', 'a b b c', '1 2 4'],
    ['a longer last line', 'a b', 'a bb', '1 2*'],
  ])('follows %s', (_, before, after, expected) => {
    expect(follow(before.split(' '), after.split(' '))).toBe(expected);
  });

  it('takes a body along with its header when two functions with equal bodies swap', () => {
    const spin = (name: string) => [`function ${name}() {`, '  spin();', '}'];
    expect(follow([...spin('a'), ...spin('b')], [...spin('b'), ...spin('a')])).toBe('4 5 6 1 2 3');
  });

  it('ignores line endings, a BOM and indentation', () => {
    const tracker = new LineTracker('a\nb\nc\n', '\uFEFFa\r\nif (x) {\r\n\tb\r\n}\r\nc\r\n');
    expect([1, 2, 3].map((line) => tracker.toAfter(line))).toEqual(
      [1, 3, 5].map((line) => ({ line, changed: false })),
    );
    expect(tracker.toBefore(2)).toBeNull();
    expect(tracker.changedBlocks).toEqual([]);
  });

  it('lists rewritten blocks in a long text', () => {
    const before = numbered(200_000);
    const after = before.toSpliced(150_000, 2, 'x', 'y', 'z').toSpliced(10, 0, 'new');
    const tracker = new LineTracker(before.join('\n'), after.join('\n'));
    expect(tracker.changedBlocks).toEqual([
      { before: { first: 150_001, last: 150_002 }, after: { first: 150_002, last: 150_004 } },
    ]);
    expect(tracker.toAfter(200_000)).toEqual({ line: 200_002, changed: false });
    expect(tracker.toBefore(100_001)).toEqual({ line: 100_000, changed: false });
  });

  it('answers that it does not know when two long texts have nothing in common', () => {
    const tracker = new LineTracker(numbered(50_000).join('\n'), numbered(50_000, 'x').join('\n'));
    expect(tracker.toAfter(25_000)).toBeNull();
  });

  it('pairs lines one to one, and calls them unchanged only if they are equal', () => {
    const lines = fc.array(fc.constantFrom('', '}', 'a', 'b', 'c', 'ab', 'd'), { minLength: 1 });
    const padding = fc.constantFrom([], numbered(400));
    const property = fc.property(lines, lines, padding, (a, b, end) => {
      const [before, after] = [a.concat(end), b.concat(end)];
      const tracker = new LineTracker(before.join('\n'), after.join('\n'));
      before.forEach((text, index) => {
        const to = tracker.toAfter(index + 1);
        if (to && (to.changed === (after[to.line - 1] === text) || to.line > after.length)) {
          expect.fail(`line ${index + 1} went to ${JSON.stringify(to)}`);
        }
        if (to && tracker.toBefore(to.line)?.line !== index + 1) {
          expect.fail(`line ${index + 1} does not come back`);
        }
      });
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
