import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { CLI, heatline, scratchFolder } from '../../support/cli';
import { isWindows, launch, LONG, msIn, project, recordIn, startRecord, tmpEnv } from './support';

test('without -o the run is named after the script, and stdin reaches the program', async () => {
  const cwd = project({ 'echo.js': 'process.stdin.pipe(process.stdout);' });
  const result = await heatline(['record', '--', 'node', 'echo.js'], { cwd, input: 'hello' });
  const run = readdirSync(cwd).find((name) => name.endsWith('.heatline'))!;
  expect(run).toMatch(/^echo-\d{8}-\d{6}\.heatline$/);
  expect(result).toMatchObject({ stdout: 'hello', stderr: `heatline: Saved ${join(cwd, run)}\n` });
});

test('--repeat numbers its runs, each with the title and interval', async () => {
  const cwd = project({ 'main.js': '' });
  const flags = [
    '--repeat',
    '2',
    '--title',
    'Base',
    '--interval',
    '500',
    '-o',
    'new/base.heatline',
  ];
  expect((await heatline(['record', ...flags, '--', 'node', 'main.js'], { cwd })).status).toBe(0);
  expect(readdirSync(join(cwd, 'new'))).toEqual(['base-1.heatline', 'base-2.heatline']);
  const { run } = await readProfile([join(cwd, 'new', 'base-2.heatline')]);
  expect(run).toMatchObject({ title: 'Base', intervalMicroseconds: 500 });
});

test('recordings that start together each keep their runs, in a series of their own', async () => {
  const cwd = project({ 'main.js': '' });
  const record = (title: string, ...flags: string[]) =>
    heatline(
      ['record', '--collector', 'inspector', '--title', title, ...flags, '--', 'node', 'main.js'],
      { cwd },
    );
  await Promise.all([
    record('a'),
    record('b'),
    record('c', '--repeat=2'),
    record('d', '--repeat=2'),
  ]);
  const series = new Set<string>();
  const runs = readdirSync(cwd).filter((name) => name.endsWith('.heatline'));
  for (const name of runs) {
    const { run } = await readProfile([join(cwd, name)]);
    series.add(`${run.title} ${name.replace(/-\d\.heatline$/, '')}`);
  }
  expect(runs).toHaveLength(6);
  expect(series.size).toBe(4);
});

test('the name that a killed recorder had reserved goes to its recovered run', async () => {
  const cwd = project({ 'main.js': `console.log(process.pid); setTimeout(() => {}, ${LONG});` });
  const options = { cwd, env: tmpEnv(scratchFolder()) };
  const recorder = launch([process.execPath, CLI, 'record', '--', 'node', 'main.js'], options);
  await recorder.prints(/\d+/);
  const before = readdirSync(cwd);
  recorder.child.kill('SIGKILL');
  await recorder.ended;
  expect((await heatline(['recover'], options)).status).toBe(0);
  expect(readdirSync(cwd)).toEqual(before);
  const run = join(
    cwd,
    before.find((name) => name.endsWith('.heatline'))!,
  );
  expect((await readProfile([run])).run.title).toBe('node main.js');
});

test.each([
  [['--', './bin/node', 'main.js'], 'Node.js was not found'],
  [['--', 'no-such-command'], '"no-such-command" was not found'],
  [['--', 'main.js'], 'record "node main.js"'],
  [['-o', '.', '--', 'node', 'main.js'], 'is a folder'],
  [['-o', 'main.js/run', '--', 'node', 'main.js'], 'cannot be saved in'],
  [['--interval', 'fast', '--', 'node', 'main.js'], 'whole number'],
  [['--event', 'cycles', '--', 'node', 'main.js'], 'needs --collector perf'],
])('record %j is refused before anything runs', async (args, message) => {
  const cwd = project({ 'main.js': `console.log('ran');` });
  const result = await heatline(['record', ...args], { cwd, env: tmpEnv(cwd) });
  expect(result).toMatchObject({ status: 2, stdout: '' });
  expect(result.stderr).toContain(message);
  expect(result.stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(cwd)).toEqual(['main.js']);
});

test('a missing script is named, and leaves no run', async () => {
  const cwd = project({});
  const { status, stderr } = await startRecord(cwd, ['node', 'gone.js']).ended;
  expect(status).toBe(1);
  expect(stderr).toContain(`heatline: The script ${join(cwd, 'gone.js')} does not exist`);
  expect(readdirSync(cwd)).toEqual([]);
});

test('a program that removes its script and then fails keeps its run', async () => {
  const cwd = project({
    'main.js': `work('kept', 50); require('node:fs').rmSync(__filename); process.exitCode = 3;`,
  });
  const { status, profile } = await recordIn(cwd, ['node', 'main.js']);
  expect(status).toBe(3);
  expect(msIn(profile, 'kept')).toBeGreaterThan(0);
});

test('a crash at the start is called one', async () => {
  const { status, stderr } = await recordIn(project({ 'main.js': '}' }), ['node', 'main.js']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/SyntaxError.*heatline: The program failed with exit code 1/s);
});

test('a command that runs no JavaScript says why its run is empty', async () => {
  const { status, profile } = await recordIn(project({}), ['node', '--version']);
  expect(status).toBe(0);
  expect(profile.warnings).toEqual([expect.stringContaining('No Node.js process was sampled')]);
});

// A limit on the size of files stands in for a full disk, which only root could set up.
test.skipIf(isWindows)('a recording that cannot be written leaves the program whole', async () => {
  const cwd = project({ 'main.js': `work('x', 700); console.log('done'); process.exitCode = 4;` });
  const result = await recordIn(cwd, ['sh', '-c', 'ulimit -f 1; exec node main.js']);
  expect(result).toMatchObject({ status: 4, stdout: 'done\n' });
  expect(result.stderr).toContain('The recording could not be written (EFBIG)');
});

test('a run that cannot be saved is kept for recovery', async () => {
  const cwd = project({
    'main.js': `work('kept', 80); require('node:fs').mkdirSync('run.heatline');`,
  });
  const { status, stderr } = await startRecord(cwd, ['node', 'main.js']).ended;
  expect(status).toBe(2);
  const [, folder] = /the recording is kept; save it with: heatline recover "(.*)"/.exec(stderr)!;
  await launch([process.execPath, CLI, 'recover', folder, '-o', 'other'], { cwd }).ended;
  expect(msIn(await readProfile([join(cwd, 'other')]), 'kept')).toBeGreaterThan(20);
});
