import { expect, test } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { drawnProfile } from '../../support/drawn-profile';

test.each([
  ['840 main:1\n160 (garbage collector)', ['took 16%']],
  ['860 main:1\n140 (garbage collector)', []],
  ['10 main:1\n5 (garbage collector)', []],
])('offers to measure allocations only after much garbage collection: %j', (drawing, reasons) => {
  const { offers } = new ProfileViews(drawnProfile(drawing)).view('summary', {}, {});
  expect(offers).toEqual(
    reasons.map((reason) => ({
      measure: 'allocations',
      sentence: expect.stringContaining(reason),
    })),
  );
});

test('a filter by size is refused for time', () => {
  const views = new ProfileViews(drawnProfile('10 main:1'));
  expect(() => views.view('functions', { filter: 'self > 10MB' }, {})).toThrow('not a size');
});
