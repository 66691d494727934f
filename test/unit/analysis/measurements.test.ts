import { expect, it } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { knowledge, sampledMetric } from '../../../src/model/measurements';
import { groupMetrics } from '../../../src/model/metric-groups';
import { drawnProfile } from '../../support/drawn-profile';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { twoMeasurements } from '../formats/full-profile';
import { profileOf, resolve, samplesOf } from '../sources/support';

function oneSampleWith(names: string[], endTime = 2) {
  const builder = new ProfileBuilder('recorded');
  const stack = builder.stacks.add(builder.frames.add(builder.functions.add({ name: 'a' })));
  const { samples } = builder.addThread({ name: 'main' }, knowledge({}));
  const row = samples.add(stack, 0);
  samples.endTime = endTime;
  for (const name of names) {
    samples.valuesOf(builder.addMetric(sampledMetric(name, 'count'))).set(row, 7);
  }
  return new ProfileViews(builder.build());
}

it('keeps the lines and the timeline of time beside bytes that have neither', async () => {
  const views = new ProfileViews(await resolve(twoMeasurements()));
  expect(views.view('lines', { fromMs: 1 }, {}).rows).toMatchObject([
    { line: 2, total: { samples: 2, value: 2 } },
  ]);
  const bytes = { metric: 'retained' };
  expect(views.view('functions', bytes, {}).rows).toMatchObject([
    { name: 'grow', self: { samples: null, value: 4096 } },
  ]);
  expect(views.view('lines', bytes, {}).rows).toEqual([]);
  expect(() => views.slice({ ...bytes, fromMs: 1 })).toThrow(/no sample times/);
});

it('still weighs samples by time when they have values too', () => {
  const views = oneSampleWith(['cycles']);
  expect(views.slice({ metric: 'time' }).busy.value).toBe(2);
  expect(views.slice({ metric: 'cycles' }).busy.value).toBe(7);
});

it('keeps the values of a sample that a pause follows', () => {
  const views = oneSampleWith(['cycles'], 5000);
  expect(views.slice({ metric: 'time' }).busy.value).toBe(1);
  expect(views.slice({ metric: 'cycles' }).busy.value).toBe(7);
});

it('keeps a slice for each of many metrics', () => {
  const names = [...'abcdefgh'];
  const views = oneSampleWith(names);
  const slices = names.map((metric) => views.slice({ metric }));
  names.forEach((metric, index) => expect(views.slice({ metric })).toBe(slices[index]));
});

it('says that overlapping values are no shares of the run', () => {
  const profile = drawnProfile('5 main:1');
  profile.measurements[0].metrics = [{ ...sampledMetric('delay', 'ms'), addsUp: 'overlapping' }];
  expect(new ProfileViews(profile).view('functions', {}, {}).basis.notes[0]).toMatch(/overlap/);
});

it.each([
  [
    [[0], [0, 2], [1]],
    [[0, 2], [1]],
  ],
  [
    [[0], [2], [1], [2, 0]],
    [[0, 2], [1]],
  ],
  [
    [[1], [2]],
    [[0, 1], [2]],
  ],
  [[], [[0, 1, 2]]],
])('groups the metrics of the tracks %j', (tracks, groups) => {
  expect(groupMetrics(3, tracks)).toEqual(groups);
});

it("repairs V8's raw ticks, and moves no line total of another tool", async () => {
  const url = 'file:///app/main.js';
  const texts = {
    [url]: 'function inner() {\n  return 1;\n}\nfunction outer() {\n  inner();\n}\n',
  };
  const profile = profileOf([[{ url, name: 'outer', start: [4, 15], at: [2] }]], { texts });
  expect(samplesOf(await resolve(profile))).toEqual(['outer > inner main.js:2']);
  profile.measurements[0].tracks[0].knows = knowledge({ positions: 'line-totals' });
  expect(samplesOf(await resolve(profile))).toEqual(['outer main.js:InlinedCode']);
});
