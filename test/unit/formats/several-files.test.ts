import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { writeRun } from '../../../src/formats/run-file/write-run';
import { scratchFolder } from '../../support/cli';
import { fullProfile } from './full-profile';
import { CLEAN_COUNTS, cleanProfile, fileOf, milliseconds, sums, traceEvents } from './support';

const startingAt = (startTime: number) => ({
  ...cleanProfile(),
  startTime,
  endTime: startTime + 90_000,
});

function folderOf(files: Record<string, unknown>) {
  const folder = scratchFolder();
  Object.entries(files).forEach(([name, content]) => fileOf(content, join(folder, name)));
  return folder;
}

test('the folder of `node --cpu-prof` is one run, with its threads named', async () => {
  const folder = scratchFolder();
  const program = `new (require('node:worker_threads').Worker)('0', { eval: true })`;
  execFileSync(process.execPath, ['--cpu-prof', `--cpu-prof-dir=${folder}`, '--eval', program]);
  const { threads, warnings } = await readProfile([folder]);
  expect(threads.map(({ name }) => name).sort()).toEqual(['main', 'worker 1']);
  expect(threads[0].pid).toBe(threads[1].pid);
  expect(warnings).toEqual([]);
});

test('files on one clock keep their times, and share their functions', async () => {
  const profile = await readProfile([folderOf({ x: startingAt(1e6), y: startingAt(1.2e6) })]);
  expect(profile.threads.map(({ process }) => process)).toEqual(['x', 'y']);
  expect(profile.functions.name).toEqual(['a', 'b']);
  expect(profile).toMatchObject({ startTime: 1000, endTime: 1290, warnings: [] });
});

test('files from different days are laid end to end', async () => {
  const profile = await readProfile([9e12, 1e6, 5e10].map((time) => fileOf(startingAt(time))));
  expect(profile.endTime - profile.startTime).toBe(270);
  expect(milliseconds(profile)).toEqual({ 'a:3': 90, 'a > b:11': 180 });
  expect(profile.warnings.join()).toContain('end to end');
});

test('a file that is given twice counts once', async () => {
  const folder = folderOf({ x: cleanProfile() });
  expect(sums(await readProfile([folder, join(folder, 'x')]))).toEqual(CLEAN_COUNTS);
});

test('in a folder, other files are passed over and a damaged profile is named', async () => {
  const folder = folderOf({
    'package.json': {},
    'notes.txt': 'Tuesday',
    'cut.cpuprofile': '{"nodes":[',
    'x.cpuprofile': cleanProfile(),
    'trace.json': traceEvents(),
  });
  mkdirSync(join(folder, 'inner'));
  const { threads, warnings } = await readProfile([folder]);
  expect(threads).toHaveLength(2);
  expect(warnings).toEqual([expect.stringMatching(/left out.*cut.cpuprofile is incomplete/)]);
});

test('a file that was asked for by name must open', async () => {
  const cyclic = cleanProfile();
  cyclic.nodes[2].children = [1];
  const folder = folderOf({ good: cleanProfile(), bad: cyclic });
  const paths = ['good', 'bad'].map((name) => join(folder, name));
  await expect(readProfile(paths)).rejects.toThrow(/bad: .*cycle/);
  await expect(readProfile([join(folder, 'gone')])).rejects.toThrow(/gone \(no such file/);
  await expect(readProfile([folderOf({ 'a.txt': 'a' })])).rejects.toThrow(/no profile in/);
});

test('a run opens alone, and never mixed with another', async () => {
  const folder = folderOf({ 'notes.txt': 'Tuesday' });
  await writeRun(fullProfile(), join(folder, 'a.heatline'));
  expect((await readProfile([folder])).run.collector).toBe('perf');
  await expect(readProfile([folder, fileOf(cleanProfile())])).rejects.toThrow(/opens alone/);
  await writeRun(fullProfile(), join(folder, 'b.heatline'));
  await expect(readProfile([folder])).rejects.toThrow(/opens alone/);
});
