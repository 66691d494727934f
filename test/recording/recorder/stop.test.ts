import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { writeManifest } from '../../../src/formats/recording/manifest';
import { CLI, heatline } from '../../support/cli';
import {
  LONG,
  eventually,
  expectToEnd,
  isWindows,
  msIn,
  project,
  EVERYDAY_COLLECTORS,
  RECORDERS,
  recorderWith,
  tmpEnv,
} from './support';

const STUCK = `work('lastWork', 60); console.log('pid ' + process.pid); work('stuck', ${LONG});`;
const COUNTS_SIGNALS = `
  let signals = 0;
  process.on('SIGINT', () => {
    signals++;
    setTimeout(() => { work('cleanUp', 60); console.log('signals ' + signals); process.exit(3); }, 600);
  });
  require('node:fs').writeFileSync('up', '');
  setTimeout(() => {}, ${LONG});`;

const { startRecord } = recorderWith('auto');

describe.skipIf(isWindows)('a signal to the recorder', () => {
  test.each(RECORDERS)(
    'stops a stuck program under $collector on Node $major and loses nothing',
    async ({ path, startRecord }) => {
      const recording = startRecord(project({ 'main.js': STUCK }), [path, 'main.js']);
      await recording.prints(/pid/);
      recording.child.kill('SIGTERM');
      expect((await recording.ended).status).toBe(143);
      expect(msIn(await readProfile([recording.run]), 'lastWork')).toBeGreaterThan(15);
    },
  );

  test.each(EVERYDAY_COLLECTORS)('under %s, ends the children of npm start', async (collector) => {
    const { startRecord } = recorderWith(collector);
    const cwd = project({
      'package.json': JSON.stringify({ scripts: { start: 'node main.js && echo next' } }),
      'main.js': `require('node:child_process').fork('child.js');`,
      'child.js': STUCK,
    });
    const recording = startRecord(cwd, ['npm', '--no-update-notifier', 'start']);
    const [, pid] = await recording.prints(/pid (\d+)/);
    recording.child.kill('SIGINT');
    expect((await recording.ended).status).toBe(130);
    await expectToEnd(Number(pid));
    expect(msIn(await readProfile([recording.run]), 'lastWork')).toBeGreaterThan(15);
  });

  test.runIf(process.platform === 'linux')('ends a process whose parent has gone', async () => {
    const cwd = project({
      'main.js': `console.log('pid ' + process.pid); setTimeout(() => {}, ${LONG});`,
    });
    const script = `sh -c 'node main.js & sleep 2.5'; echo orphaned; sleep 30`;
    const recording = startRecord(cwd, ['sh', '-c', script]);
    const [, pid] = await recording.prints(/pid (\d+)/);
    await recording.prints(/orphaned/);
    recording.child.kill('SIGTERM');
    expect((await recording.ended).status).toBe(143);
    await expectToEnd(Number(pid));
  });

  test('kills a program that cannot run its handler', async () => {
    const cwd = project({ 'main.js': `process.on('SIGINT', () => {}); ${STUCK}` });
    const recording = startRecord(cwd, ['node', 'main.js']);
    await recording.prints(/pid/);
    recording.child.kill('SIGINT');
    expect((await recording.ended).status).toBe(137);
    expect(msIn(await readProfile([recording.run]), 'stuck')).toBeGreaterThan(4000);
  });

  test.each([
    ['alone', 1],
    ['with its group, as Ctrl-C sends it,', -1],
  ])("%s reaches the program's handler once", async (_, sign) => {
    const cwd = project({ 'main.js': COUNTS_SIGNALS });
    const args = [CLI, 'record', '-o', 'run', '--', 'node', 'main.js'];
    const recorder = spawn(process.execPath, args, { cwd, detached: true });
    await eventually(() => existsSync(join(cwd, 'up'))).toBe(true);
    process.kill(sign * recorder.pid!, 'SIGINT');
    const [stdout, [status]] = await Promise.all([text(recorder.stdout), once(recorder, 'exit')]);
    expect([stdout, status]).toEqual(['signals 1\n', 3]);
    expect(msIn(await readProfile([join(cwd, 'run')]), 'cleanUp')).toBeGreaterThan(15);
  });
});

describe('when the recorder is killed', () => {
  async function abandon(collector: string) {
    const cwd = project({
      'main.js': `require('node:child_process').fork('child.js');`,
      'child.js': `work('saved', 900); ${STUCK}`,
    });
    const recording = startRecord(cwd, ['node', 'main.js'], ['--collector', collector]);
    const recover = (...args: string[]) =>
      heatline(['recover', ...args], { env: tmpEnv(recording.temporary) });
    const [, pid] = await recording.prints(/pid (\d+)/);
    expect((await recover('--list', '--json')).stdout, 'a live one is not offered').toBe('[]\n');
    recording.child.kill('SIGKILL');
    await expectToEnd(Number(pid));
    return { ...recording, recover };
  }

  test.each(EVERYDAY_COLLECTORS)(
    'the program ends, and its %s run is recovered',
    async (collector) => {
      const { run, recover, temporary } = await abandon(collector);
      expect(JSON.parse((await recover('--list', '--json')).stdout)).toEqual([
        {
          folder: join(temporary, readdirSync(temporary)[0]),
          title: 'node main.js',
          startedAt: expect.any(String),
          collector: collector === 'auto' && !isWindows ? 'precise' : 'inspector',
          output: run,
        },
      ]);
      expect(await recover()).toMatchObject({ status: 0, stderr: `heatline: Saved ${run}\n` });
      const profile = await readProfile([run]);
      expect(msIn(profile, 'saved')).toBeGreaterThan(200);
      expect(profile.warnings).toContainEqual(expect.stringContaining('recovered'));
      expect(readdirSync(temporary)).toEqual([]);
    },
  );

  test('the recording can be discarded, and no other folder', async () => {
    const { run, recover, temporary } = await abandon('inspector');
    const other = project({ 'keep.txt': 'kept' });
    expect((await recover(other, '--discard')).status).toBe(2);
    expect(readFileSync(join(other, 'keep.txt'), 'utf8')).toBe('kept');
    expect((await recover('--discard')).status).toBe(0);
    expect([readdirSync(temporary), existsSync(run)]).toEqual([[], false]);
  });
});

test('a recording that cannot be recovered does not block a later one', async () => {
  const temporary = project({});
  for (const [startedAt, collector] of [
    ['2001-01-01', 'vtune'],
    ['2002-01-01', 'inspector'],
  ]) {
    const folder = join(temporary, `heatline-recording-${collector}`);
    const run = {
      title: collector,
      collector,
      platform: 'linux',
      startedAt,
      intervalMicroseconds: 1000,
    };
    mkdirSync(folder);
    await writeManifest(folder, {
      version: 1,
      recorderPid: process.pid,
      output: join(temporary, 'run'),
      run,
    });
  }
  const { status, stderr } = await heatline(['recover'], { env: tmpEnv(temporary) });
  expect(status).toBe(2);
  expect(stderr).toMatch(/VTune recording cannot be recovered.*--discard\n.*Saved/);
  expect(readdirSync(temporary).sort()).toEqual(['heatline-recording-vtune', 'run']);
});
