import { expect, test } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { RETAINED_METRIC } from '../../../src/model/measurements';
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

test.each([
  ['1500 start#1\n1000 subscribe#5', 'above all in subscribe.', 5],
  ['1500 start#1\n1000 set#1@/app/node_modules/store/index.js', 'above all in store.', undefined],
])('what grows is a finding, though the start holds more: %j', (drawing, text, line) => {
  const profile = drawnProfile(drawing);
  const [measurement] = profile.measurements;
  measurement.metrics = [RETAINED_METRIC];
  measurement.tracks[0].samples.values[0].fill(1000);
  const views = new ProfileViews(profile);
  const [finding] = views.view('summary', {}, {}).findings;
  expect([finding.text, finding.from?.line]).toEqual([expect.stringContaining(text), line]);
  expect(finding.figure.share).toBeCloseTo(0.5);
  expect(views.view('summary', { fromMs: 100 }, {}).findings).toEqual([]);
});
