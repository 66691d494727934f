import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { findFault } from '../../../src/formats/run-file/find-fault';
import { scratchFolder } from '../../support/cli';
import {
  callFrame,
  changedProfile,
  CLEAN_COUNTS,
  describeStack,
  headProfile,
  leafName,
  milliseconds,
  read,
  sums,
} from './support';

const PAUSE = 20e6;

const suspended = changedProfile((profile) => {
  profile.timeDeltas[10] += PAUSE;
  profile.endTime += PAUSE;
});
const suspendedHead = headProfile();
suspendedHead.timestamps = suspendedHead.timestamps.map((at, row) => (row < 10 ? at : at + PAUSE));
suspendedHead.endTime += PAUSE / 1e6;

test.each([
  ['a .cpuprofile', suspended],
  ['its end', changedProfile((profile) => (profile.endTime += PAUSE))],
  ['the old form', suspendedHead],
  ['a trace', [{ name: 'CpuProfile', ph: 'I', args: { data: { cpuProfile: suspended } } }]],
])('a pause in %s is given to no sample, and counts as none', async (_, content) => {
  const profile = await read(content);
  expect(milliseconds(profile, leafName)).toEqual({
    a: expect.closeTo(30),
    b: expect.closeTo(60),
    '(not sampled)': expect.closeTo(20_000),
  });
  expect(sums(profile, leafName)).toEqual({ a: 30, b: 60, '(not sampled)': 0 });
  expect(profile.warnings).toEqual([expect.stringContaining('No samples were taken for 20.0 s')]);
  expect(findFault(profile)).toBeUndefined();
});

test('a profile without an end does not give its last sample a share of a pause', async () => {
  const profile = await read({ ...suspended, endTime: undefined });
  expect(milliseconds(profile, leafName).b).toBeCloseTo(60);
});

test('a lone sample does not last seconds', async () => {
  const profile = await read({ ...suspended, samples: [2], timeDeltas: [0] });
  expect(milliseconds(profile, leafName).a).toBe(1);
});

test('a slow sampler, a delay and a long idle sample are no pauses', async () => {
  const slow = changedProfile((profile) => {
    profile.timeDeltas = profile.timeDeltas.map((delta) => 2000 * delta);
    profile.endTime = profile.startTime + 180e6;
  });
  const delayed = changedProfile((profile) => (profile.endTime += 200_000));
  const idle = changedProfile((profile) => {
    profile.nodes[2].callFrame = callFrame('(idle)');
    profile.endTime += PAUSE;
  });
  expect(sums(await read(slow))).toEqual(CLEAN_COUNTS);
  expect(sums(await read(delayed))).toEqual(CLEAN_COUNTS);
  expect(await read(idle)).toMatchObject({
    warnings: [],
    measurements: [{ tracks: [{ samples: { length: 90 } }] }],
  });
});

test('a call that blocks Node is sampled all along, and keeps its time', async () => {
  const folder = scratchFolder();
  const program = `require('node:child_process').execFileSync(
    process.execPath, ['-e', 'setTimeout(() => {}, 700)'])`;
  execFileSync(process.execPath, ['--cpu-prof', '--cpu-prof-name=p', '-e', program], {
    cwd: folder,
  });
  const profile = await readProfile([join(folder, 'p')]);
  const isBlocked = (_: unknown, stack: number) =>
    String(describeStack(profile, stack).includes('spawnSync'));
  expect(milliseconds(profile, isBlocked).true).toBeGreaterThan(400);
});
