import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { writeRun } from '../../../src/formats/run-file/write-run';
import { report, scratchFolder } from '../../support/cli';
import { fullProfile } from './full-profile';
import {
  callFrame,
  changedProfile,
  CLEAN_COUNTS,
  cleanProfile,
  fileOf,
  milliseconds,
  newPath,
  sums,
  traceEvents,
} from './support';

const startingAt = (startTime: number) => ({
  ...cleanProfile(),
  startTime,
  endTime: startTime + 90_000,
});

const PLAIN_LOG = `v8-version,11,3,244,8,0
profiler,begin,1000
code-creation,JS,10,500,0x1000,256,total /srv/shop.js:3:15,0x9000,~
tick,0x1010,1000000,0,0x0,0
`;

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

test('files on one clock keep their times', async () => {
  const profile = await readProfile([folderOf({ x: startingAt(1e6), y: startingAt(1.2e6) })]);
  expect(profile.threads.map(({ process }) => process)).toEqual(['x', 'y']);
  expect(profile).toMatchObject({ startTime: 1000, endTime: 1290, warnings: [] });
});

test('files from different days are laid end to end', async () => {
  const profile = await readProfile([9e12, 1e6, 5e10].map((time) => fileOf(startingAt(time))));
  expect(profile.endTime - profile.startTime).toBe(270);
  expect(milliseconds(profile)).toEqual({ 'a:3': 90, 'a > b:11': 180 });
  expect(profile.warnings.join()).toContain('end to end');
});

test('each thread keeps the positions of its own file, and the run knows the weakest', async () => {
  const paths = [cleanProfile(), traceEvents(), PLAIN_LOG].map((content) => fileOf(content));
  const [{ tracks, knows }] = (await readProfile(paths)).measurements;
  expect(tracks.map((track) => track.knows.positions)).toEqual(['line-totals', 'leaf', 'function']);
  expect(knows.positions).toBe('function');
});

test("a warning or an interval of one file is not made the whole run's", async () => {
  const profile = await readProfile([folderOf({ 'plain.log': PLAIN_LOG, x: cleanProfile() })]);
  expect(profile.warnings).toEqual([
    expect.stringMatching(/^plain.log: This V8 log has no source/),
  ]);
  expect(profile.run.intervalMicroseconds).toBeUndefined();
});

test('a profile from before an edit costs one from after it no lines', async () => {
  const source = fileOf('\nfunction a() {\n  work();\n}\n', newPath('edited.js'));
  const profileAt = (lineNumber: number) =>
    changedProfile(({ nodes, samples }) => {
      nodes[1].callFrame = { ...callFrame('a', lineNumber, source), columnNumber: 10 };
      nodes[1].children = [];
      nodes.pop();
      samples.fill(2);
    });
  const folder = folderOf({ after: profileAt(1), before: profileAt(7), twin: profileAt(1) });
  expect((await report(folder, 'lines')).rows).toMatchObject([{ line: 3, selfSamples: 180 }]);
  expect((await report(folder, 'functions')).rows).toMatchObject([{ name: 'a', selfSamples: 270 }]);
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
