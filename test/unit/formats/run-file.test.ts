import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { MIGRATIONS } from '../../../src/formats/run-file/migrations';
import { writeRun } from '../../../src/formats/run-file/write-run';
import { FunctionKind, LineGap, Tier, VmState, type Profile } from '../../../src/model/profile';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { report, ROOT } from '../../support/cli';
import { fullProfile, twoMeasurements } from './full-profile';
import { newPath, read } from './support';
import { tracksOf } from '../../support/tracks';

const VERSION_1 = join(ROOT, 'test', 'released-runs', 'version-1.heatline');
const VERSION_2 = join(ROOT, 'test', 'released-runs', 'version-2.heatline');

async function bytesOf(profile: Profile) {
  const path = newPath();
  await writeRun(profile, path);
  return readFileSync(path);
}

test.each([
  ['full', fullProfile()],
  ['empty', new ProfileBuilder('recorded').build()],
])('a %s profile comes back as it was, also from gzip', async (_, profile) => {
  expect(await read(await bytesOf(profile))).toEqual(profile);
  expect(await read(gzipSync(await bytesOf(profile)))).toEqual(profile);
});

test('a run of version 1 opens whole', async () => {
  expect(await readProfile([VERSION_1])).toEqual(fullProfile());
  const { rows } = await report(VERSION_1, 'lines');
  expect(rows[0]).toMatchObject({ file: '/app/main.js', line: 5, selfSamples: 1, selfMs: 1.5 });
});

test('a run of version 2 opens whole', async () => {
  expect(await readProfile([VERSION_2])).toEqual(twoMeasurements());
});

test.each([
  ['inspector', 'recorded', true],
  ['vtune', 'recorded', false],
  [undefined, 'imported', true],
])('version 1 with line totals from %s says what it implied', (collector, origin, rawTicks) => {
  const header = {
    run: { collector },
    knows: { positions: 'line-totals', originalPositions: true },
    metrics: [{ name: 'space', unit: 'bytes' }],
    threads: [{ name: 'main', samples: {} }],
    regions: [],
  };
  expect(v.parse(MIGRATIONS[0], header)).toMatchObject({
    run: { origin },
    hasOriginalPositions: true,
    measurements: [{ metrics: [{ reads: 'memory' }], tracks: [{ knows: { rawTicks } }] }],
  });
});

test.each([
  [FunctionKind, 'JavaScript WebAssembly Native GarbageCollector Idle Program'],
  [Tier, 'Unknown Ignition Sparkplug Maglev TurboFan'],
  [
    LineGap,
    'None InlinedCode MinifiedCode NoPositionTable NotInSourceMap FramelessBuiltin ChangedSource HeapSampler FewTicks LargeObject RetainedObject OptimisedAllocation OutOfLineCode',
  ],
  [VmState, 'JavaScript GarbageCollection Parsing Compiling External Idle Other'],
])('stored numbers keep their meaning (%#)', (enumeration, names) => {
  // Runs hold these numbers. A new member goes last, and needs a new version of the format.
  const inOrder = Object.values(enumeration).filter((value) => typeof value === 'string');
  expect(inOrder.join(' ')).toBe(names);
  expect(enumeration[inOrder.length - 1]).toBe(inOrder.at(-1));
});

test('a field that a later release added is passed over', async () => {
  const profile = fullProfile();
  const later = { ...profile, stacks: { ...profile.stacks, weight: new Float64Array(3) }, news: 1 };
  expect(await read(await bytesOf(later))).toEqual(profile);
});

test('a newer version is refused by name', async () => {
  await expect(read('heatline-run 12\nanything')).rejects.toThrow(/version 12.*update Heatline/);
});

test('a cut-off run says so', async () => {
  const bytes = await bytesOf(fullProfile());
  await expect(read(bytes.subarray(0, -5))).rejects.toThrow(/incomplete/);
});

test.each<[string, (profile: Profile) => unknown]>([
  ['stacks', ({ stacks }) => (stacks.parent[0] = 1)],
  ['stacks', ({ stacks }) => (stacks.frame[0] = 99)],
  ['stacks', ({ stacks }) => stacks.length++],
  ['frames', ({ frames }) => (frames.function[0] = -1)],
  ['frames', ({ frames }) => (frames.tier[0] = 5)],
  ['functions', ({ functions }) => (functions.script[0] = 2)],
  ['samples', (profile) => (tracksOf(profile)[0].samples.stack[0] = 3)],
  ['samples', (profile) => tracksOf(profile)[0].samples.time!.reverse()],
  ['samples', (profile) => (tracksOf(profile)[0].samples.values[0]![0] = NaN)],
  ['samples', ({ measurements: [{ regions }] }) => regions[0].samples.values.pop()],
  ['threads', ({ measurements: [{ tracks }] }) => (tracks[0].thread = 2)],
  ['named profiles', ({ measurements: [{ regions }] }) => (regions[0].thread = 2)],
  ['deoptimisations', ({ deopts }) => (deopts[0].frame = 3)],
  ['machine code', ({ codes }) => (codes[0].ranges[0].frame = 3)],
  ['knows.time', ({ measurements: [{ knows }] }) => Object.assign(knows, { time: 'yes' })],
])('a run with a fault in its %s is refused (%#)', async (part, spoil) => {
  const profile = fullProfile();
  spoil(profile);
  await expect(read(await bytesOf(profile))).rejects.toThrow(new RegExp(`damaged.*${part}`));
});
