import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { report } from '../../support/cli';
import { CORPUS, lacks } from '../../support/tools';
import { leafName, sampleTotal, sums } from './support';

describe.skipIf(lacks('corpus')).each([
  ['chrome-65.cpuprofile', 1, 29, { d: 28 }],
  ['node-10-head.cpuprofile', 1, 29, { d: 28 }],
  [
    'sucrase.cpuprofile',
    1,
    17_138,
    { 'Object.keys.forEach': 2602, processRegion: 1206, readToken: 752 },
  ],
  ['chrome-66-worker-trace.json', 2, 8239, { banana: 246, gamma: 111, alpha: 96 }],
  ['chrome-69-trace.json', 1, 2051, { gamma: 143, beta: 57, delta: 54 }],
  ['chrome-116-trace.json', 1, 1600, { gamma: 67, beta: 63, delta: 61 }],
])('%s', (file, threads, samples, selfSamples) => {
  test('is read whole', async () => {
    const profile = await readProfile([join(CORPUS, 'v8', file)]);
    expect(profile.threads).toHaveLength(threads);
    expect(sampleTotal(profile)).toBe(samples);
    expect(sums(profile, leafName)).toMatchObject(selfSamples);
    expect(profile.warnings).toEqual([]);
  });

  test('gives the same counts in a report', async () => {
    const { totalSamples, rows } = await report(join(CORPUS, 'v8', file), 'functions');
    const byName = new Map<string, number>();
    for (const row of rows) {
      byName.set(row.name, (byName.get(row.name) ?? 0) + row.selfSamples);
    }
    expect(totalSamples).toBe(samples);
    expect(Object.fromEntries(byName)).toMatchObject(selfSamples);
  });
});
