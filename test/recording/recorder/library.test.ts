import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { ROOT } from '../../support/cli';
import { TWO_NODES } from '../../support/nodes';
import { launch, msIn, project, recorderWith, EVERYDAY_COLLECTORS, isWindows } from './support';
import { tracksOf } from '../../support/tracks';

/** A project that has the package installed, with nothing of this checkout beside it. */
function consumer(files: Record<string, string>) {
  const cwd = project(files);
  for (const name of ['dist', 'package.json']) {
    cpSync(join(ROOT, name), join(cwd, 'node_modules', 'heatline', name), { recursive: true });
  }
  return cwd;
}

async function printedBy(command: string[], cwd: string) {
  const { stdout, stderr, status } = await launch(command, { cwd }).ended;
  expect([status, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

function allNodes(nodes) {
  return nodes.flatMap((node) => [node, ...allNodes(node.children)]);
}

describe.each(TWO_NODES)('on Node $major', ({ path: node }) => {
  test('an ES module gets trees with lines, and saves a run', async () => {
    const cwd = consumer({
      'main.mjs': `import { startProfiling, stopProfiling } from 'heatline';
        function hot(end, x) {
          for (let i = 0; (i & 0xffff) !== 0 || Date.now() < end; i++) x = Math.imul(x, 31) ^ i;
          return x;
        }
        function caller() { return hot(Date.now() + 300, 1) + 1; }
        startProfiling('checkout');
        caller();
        const profile = stopProfiling();
        await profile.save('saved.heatline');
        await profile.save('saved.cpuprofile');
        console.log(JSON.stringify([await profile.topDown(), await profile.bottomUp()]));`,
    });
    const [topDown, bottomUp] = await printedBy([node, 'main.mjs'], cwd);
    const caller = allNodes(topDown).find(({ name }) => name === 'caller');
    const [hot] = caller.children;
    expect(hot).toMatchObject({ name: 'hot', file: join(cwd, 'main.mjs'), line: 2 });
    expect(hot.selfMs).toBeGreaterThan(150);
    expect(caller.totalSamples).toBeGreaterThanOrEqual(hot.totalSamples);
    expect(hot.lines.find(({ line }) => line === 3).samples).toBeGreaterThan(hot.selfSamples / 2);
    expect(bottomUp[0]).toMatchObject({ name: 'hot', lines: hot.lines });
    expect(bottomUp[0].children).toMatchObject([{ name: 'caller', selfSamples: 0, lines: [] }]);
    expect(allNodes(topDown).filter(({ file }) => file?.includes('api.js'))).toEqual([]);
    for (const file of ['saved.heatline', 'saved.cpuprofile']) {
      expect(msIn(await readProfile([join(cwd, file)]), 'hot')).toBeGreaterThan(150);
    }
  });
});

const OVERLAPPING = `
  const heatline = require('heatline');
  const { startProfiling, stopProfiling } = heatline;
  const a = startProfiling('a');
  work('first', 100);
  const untitled = [startProfiling(), startProfiling()];
  const again = startProfiling('a');
  work('both', 100);
  const stopped = [stopProfiling('a'), stopProfiling()];
  work('second', 100);
  stopped.push(untitled[0].stop(), stopProfiling(), stopProfiling('a'), a.stop());
  // On a busy machine, V8 can log a sample from just before a profile after its start.
  const isWork = ({ name, selfSamples }) => /^(first|both|second)$/.test(name) && selfSamples > 3;
  const namesIn = async (profile) => (await profile.bottomUp()).filter(isWork).map(({ name }) => name).sort();
  Promise.all([0, 2].map((index) => namesIn(heatline.getProfile(index)))).then((names) =>
    console.log(JSON.stringify({
      ids: [a, ...untitled, again].map(({ id }) => id),
      stopped: stopped.map((profile) => profile?.id),
      names,
      title: heatline.getProfileById(a.id).title,
      counts: [heatline.getProfileCount(), heatline.deleteProfile(a.id), heatline.getProfileCount()],
      restarted: startProfiling('a').id,
    })));`;

test('profiles overlap, and are stopped and fetched by title, id or order', async () => {
  expect(await printedBy(['node', 'main.cjs'], consumer({ 'main.cjs': OVERLAPPING }))).toEqual({
    ids: [1, 2, 3, 1],
    stopped: [1, 3, 2, null, null, null],
    names: [
      ['both', 'first'],
      ['both', 'second'],
    ],
    title: 'a',
    counts: [3, true, 2],
    restarted: 4,
  });
});

test.each(EVERYDAY_COLLECTORS)(
  'under %s, profiles are regions of the run too',
  async (collector) => {
    const cwd = consumer({ 'main.cjs': OVERLAPPING });
    const { profile, stdout } = await recorderWith(collector).recordIn(cwd, ['node', 'main.cjs']);
    expect(profile.measurements[0].regions.map(({ title }) => title)).toEqual([
      'a #1',
      'Profile #3',
      'Profile #2',
    ]);
    expect(JSON.parse(stdout).names).toEqual([
      ['both', 'first'],
      ['both', 'second'],
    ]);
  },
);

test.skipIf(isWindows)(
  'a profile leaves no hole in a precise run, in a worker either',
  async () => {
    const cwd = consumer({
      'main.cjs': `
      const { Worker, isMainThread } = require('node:worker_threads');
      const handle = require('heatline').startProfiling('part');
      work('inside', 300);
      const profile = handle.stop();
      work('after', 100);
      profile.bottomUp().then((nodes) => {
        const samples = nodes.reduce((sum, node) => sum + node.selfSamples, 0);
        console.log(JSON.stringify([profile.sampleCount, samples, nodes.map(({ name }) => name)]));
        if (isMainThread) new Worker(__filename);
      });`,
    });
    const { profile, stdout } = await recorderWith('auto').recordIn(cwd, ['node', 'main.cjs']);
    expect(profile.run.collector).toBe('precise');
    expect(profile.run.fallbackReason).toBeUndefined();
    expect(profile.measurements[0].regions.map(({ thread }) => thread)).toEqual([0, 1]);
    expect(profile.threads).toHaveLength(2);
    tracksOf(profile).forEach(({ samples }, thread) => {
      expect(msIn(profile, 'inside', [samples])).toBeGreaterThan(100);
      expect(msIn(profile, 'after', [samples])).toBeGreaterThan(30);
      const [counted, read, names] = JSON.parse(stdout.split('\n')[thread]);
      expect(counted / read).toBeCloseTo(1, 0);
      expect(names).toContain('inside');
      expect(names).not.toContain('after');
    });
  },
);

test('the types stand alone, for ES modules and CommonJS', async () => {
  const program = `
    import { startProfiling, type CallNode } from 'heatline';
    export const tree: Promise<CallNode[]> | undefined = startProfiling('a').stop()?.topDown();
    export const wrong: string = startProfiling().id;`;
  const cwd = consumer({ 'a.mts': program, 'b.cts': program });
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  const flags = ['--noEmit', '--strict', '--module', 'node16', '--lib', 'es2020'];
  const { stdout } = await launch(['node', tsc, ...flags, 'a.mts', 'b.cts'], { cwd }).ended;
  expect(stdout.trim().split(/\r?\n/)).toEqual([
    expect.stringMatching(/^a\.mts\(4,.*'number' is not assignable/),
    expect.stringMatching(/^b\.cts\(4,.*'number' is not assignable/),
  ]);
});
