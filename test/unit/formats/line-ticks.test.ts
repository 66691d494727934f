import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CPU_PROFILE_KNOWLEDGE } from '../../../src/formats/v8/add-v8-profile';
import { addCpuProfile } from '../../../src/formats/v8/add-cpu-profile';
import { importedScripts } from '../../../src/formats/v8/imported-scripts';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { APP, callFrame, cleanProfile, describeStack, milliseconds, sums } from './support';
import { tracksOf } from '../../support/tracks';

function recording(...chunks: Parameters<typeof addCpuProfile>[0][]) {
  const builder = new ProfileBuilder('recorded');
  const { samples } = builder.addThread({ name: 'main' }, CPU_PROFILE_KNOWLEDGE);
  const scriptOf = importedScripts(builder, { urls: [], source: 'test' });
  chunks.forEach((chunk) => addCpuProfile(chunk, builder, samples, scriptOf));
  return builder.build();
}

/** One function, with `ticks[n]` ticks on line `n + 1`. */
function oneNode(samples: number, hitCount: number, ticks: number[]) {
  const positionTicks = ticks.map((count, index) => ({ line: index + 1, ticks: count }));
  return recording({
    nodes: [{ id: 1, callFrame: callFrame('f', 0, APP), hitCount, positionTicks }],
    startTime: 0,
    endTime: samples * 1000,
    samples: Array(samples).fill(1),
    timeDeltas: Array(samples).fill(1000),
  });
}

test('chunks share their stacks and make one timeline', () => {
  const later = { ...cleanProfile(), startTime: 1_090_000, endTime: 1_180_000 };
  const profile = recording(cleanProfile(), later);
  expect(profile.stacks.length).toBe(recording(cleanProfile()).stacks.length);
  expect(milliseconds(profile)).toEqual({ 'a:3': 60, 'a > b:11': 120 });
  expect(profile).toMatchObject({ startTime: 1000, endTime: 1180 });
  expect(profile.measurements[0].knows.positions).toBe('line-totals');
});

test('a sample in the root is in (program)', () => {
  const chunk = { ...cleanProfile(), samples: [1], timeDeltas: [0] };
  expect(sums(recording(chunk))).toEqual({ '(program)': 1 });
});

test('hits without a tick keep their share at an unknown line', () => {
  expect(sums(oneNode(20, 10, [2, 6]))).toEqual({ 'f:1': 4, 'f:2': 12, f: 4 });
});

test.each([255, 256, 1000])('a function may have %i hot lines', (lines) => {
  const counts = sums(oneNode(lines + 1, lines + 1, Array(lines).fill(1)));
  expect(Object.values(counts)).toEqual(Array(lines + 1).fill(1));
});

test('each line gets its exact share, rounded up or down, and no sample is lost', () => {
  const count = fc.nat(300);
  const holds = (extra: number, hitCount: number, ticks: number[]) => {
    const samples = extra + 1;
    const counts = sums(oneNode(samples, hitCount, ticks));
    const hits = Math.max(
      hitCount,
      ticks.reduce((sum, tick) => sum + tick, 0),
      1,
    );
    expect(Object.values(counts).reduce((sum, part) => sum + part)).toBe(samples);
    ticks.forEach((tick, index) => {
      const error = (counts[`f:${index + 1}`] ?? 0) - (samples * tick) / hits;
      expect(Math.abs(error)).toBeLessThan(1);
    });
  };
  fc.assert(fc.property(count, count, fc.array(count), holds), { seed: 8, numRuns: 300 });
});

test.each([400, 997, 1000, 1024, 2310])("a line's samples are spread through all %i", (samples) => {
  const profile = oneNode(samples, 10, [1, 3, 6]);
  const stacks = [...tracksOf(profile)[0].samples.stack].map((stack) =>
    describeStack(profile, stack),
  );
  for (let start = 0; start + 100 <= samples; start += 50) {
    const onLine2 = stacks.slice(start, start + 100).filter((stack) => stack === 'f:2');
    expect(Math.abs(onLine2.length - 30)).toBeLessThanOrEqual(6);
  }
});
