import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Profile } from '../../src/model/profile';
import { report } from '../support/cli';
import { NODES } from '../support/nodes';
import { isWindows, msIn, project, recorderWith } from './recorder/support';
import { tracksOf } from '../support/tracks';

const { recordIn } = recorderWith('auto');
const NEWEST = NODES.at(-1)!.path;

const threadsOf = (profile: Profile) => tracksOf(profile).map(describeTrack);
const describeTrack = ({ process, name, knows }: ReturnType<typeof tracksOf>[number]) =>
  `${process} ${name} ${knows.positions}`;

describe.skipIf(isWindows)('the default collector', () => {
  test('is precise, and says of each thread what ran it', async () => {
    const cwd = project({
      'main.js': `
        new (require('node:worker_threads').Worker)('./worker.js');
        require('node:child_process').execFileSync(process.argv[2], ['--no-warnings', 'child.js']);`,
      'worker.js': `work('inWorker', 50);`,
      'child.js': `setTimeout(() => work('inChild', 50), 400);`,
    });
    const { profile, stderr, run } = await recordIn(cwd, [process.execPath, 'main.js', NEWEST]);
    expect(stderr).toBe(`heatline: Saved ${run}\n`);
    expect(profile.run.collector).toBe('precise');
    const threadOf = (file: string) =>
      tracksOf(profile).find(({ entry }) => entry === `${cwd}/${file}`);
    expect(threadOf('main.js')?.nodeVersion).toBe(process.version);
    expect(threadOf('worker.js')?.nodeVersion).toBe(process.version);
    expect(threadOf('child.js')?.nodeVersion).toMatch(`v${NODES.at(-1)!.major}.`);
    expect(threadOf('child.js')?.nodeFlags).toContain('--no-warnings');

    const { rows } = await report(run, 'own-lines');
    const blocking = rows.find(({ file, line }) => file.endsWith('main.js') && line === 3);
    expect(blocking.costMs, 'a call that blocks counts for its line').toBeGreaterThan(300);
  });

  test('leaves one process out of reach to the inspector, on the same clock', async () => {
    const cwd = project({ 'a.js': `work('first', 100);`, 'b.js': `work('second', 100);` });
    const script = `node a.js; true && '${process.execPath}' b.js; node a.js`;
    const { profile, stderr } = await recordIn(cwd, ['sh', '-c', script]);
    expect(profile.run.collector).toBe('precise');
    expect(profile.run.fallbackReason).toMatch(/^The inspector was used for b\.js, .*full path/);
    expect(stderr).toContain(profile.run.fallbackReason);
    expect(msIn(profile, 'second')).toBeGreaterThan(30);
    const threads = tracksOf(profile).toSorted((a, b) => a.samples.time![0] - b.samples.time![0]);
    expect(threads.map(describeTrack)).toEqual([
      'a.js main every-frame',
      'b.js main line-totals',
      'a.js main every-frame',
    ]);
  });

  test.each([
    ['--cpu-prof', ['--cpu-prof'], {}, /\.cpuprofile$/],
    ['--prof', ['--prof'], {}, /^isolate-.*\.log$/],
    ['--jitless', [], { NODE_OPTIONS: '--jitless' }, /main\.js/],
  ])('is the inspector under %s', async (flag, flags, env, leftFile) => {
    const cwd = project({ 'main.js': `work('hot', 50);` });
    const { profile } = await recordIn(cwd, ['node', ...flags, 'main.js'], [], env);
    expect(profile.run).toMatchObject({
      collector: 'inspector',
      fallbackReason: expect.stringContaining(`because ${flag} `),
    });
    expect(msIn(profile, 'hot')).toBeGreaterThan(15);
    expect(readdirSync(cwd)).toContainEqual(expect.stringMatching(leftFile));
  });

  test('a program from a startup snapshot runs, also if precise is asked for', async () => {
    const cwd = project({
      'main.js': `require('v8').startupSnapshot.setDeserializeMainFunction(() => console.log('up'));`,
    });
    const blob = [process.execPath, '--snapshot-blob', 'blob'];
    expect(
      spawnSync(blob[0], [...blob.slice(1), '--build-snapshot', 'main.js'], { cwd }).status,
    ).toBe(0);
    const { status, stdout, profile } = await recordIn(cwd, blob, ['--collector', 'precise']);
    expect([status, stdout]).toEqual([0, 'up\n']);
    expect(profile.run.fallbackReason).toContain('--snapshot-blob');
  });

  const OWN_PROFILE = `
    const session = new (require('node:inspector').Session)();
    session.connect();
    session.post('Profiler.enable');
    work('before', 100);
    const asked = Date.now();
    session.post('Profiler.start');
    // A helper that waits for its own answer holds the program up for six seconds.
    if (Date.now() - asked > 5500) console.log('stalled');
    const hot = new Function('return function during(end) { while (Date.now() < end); }')();
    hot(Date.now() + 400);
    session.post('Profiler.stop', (_, { profile }) =>
      console.log(profile.nodes.some(({ callFrame }) => callFrame.functionName === 'during')));
    session.disconnect();
    hot(Date.now() + 400);`;

  test.each([process.execPath, NEWEST])(
    'hands over at a CPU profile of the program on %s',
    async (node) => {
      const cwd = project({ 'main.js': OWN_PROFILE });
      const { profile, stdout } = await recordIn(cwd, [node, 'main.js']);
      expect(stdout).toBe('true\n');
      expect(profile.run.fallbackReason).toMatch(/took over in main\.js, .*CPU profile/);
      expect(threadsOf(profile)).toEqual(['main.js main every-frame', 'main.js main line-totals']);
      expect(msIn(profile, 'before')).toBeGreaterThan(30);
      // More than either half, within the program's profile and after it.
      expect(msIn(profile, 'during')).toBeGreaterThan(450);
    },
  );

  test('blames no line for code that a worker made under its own CPU profile', async () => {
    const cwd = project({
      'main.js': `new (require('node:worker_threads').Worker)('./worker.js');`,
      'worker.js': OWN_PROFILE,
    });
    const { profile } = await recordIn(cwd, ['node', 'main.js']);
    expect(profile.warnings).toContainEqual(expect.stringContaining('A worker ran a CPU profile'));
    expect(msIn(profile, 'before')).toBeGreaterThan(30);
    expect(msIn(profile, '(unknown)')).toBeGreaterThan(100);
  });

  test('has regions that overlap, have no title, or are in a worker', async () => {
    const cwd = project({
      'main.js': `
        const { Worker, isMainThread } = require('node:worker_threads');
        console.profile('check,out ☃');
        work('first', 150);
        console.profile();
        work('both', 150);
        console.profileEnd('check,out ☃');
        work('second', 150);
        console.profileEnd();
        console.profileEnd();
        console.profile('never ended');
        if (isMainThread) new Worker(__filename);`,
    });
    const { profile } = await recordIn(cwd, ['node', 'main.js'], [], {
      NODE_V8_COVERAGE: project({}),
    });
    expect(profile.run.fallbackReason).toBeUndefined();
    // V8 dates a tick when it logs it, so on a busy machine some land in the next region.
    const ran = profile.measurements[0].regions.map(({ title, thread, samples }) => [
      title,
      thread,
      ['first', 'both', 'second'].filter((name) => msIn(profile, name, [samples]) > 70),
    ]);
    expect(ran).toEqual(
      [0, 1].flatMap((thread) => [
        ['check,out ☃', thread, ['first', 'both']],
        ['', thread, ['both', 'second']],
      ]),
    );
  });
});
