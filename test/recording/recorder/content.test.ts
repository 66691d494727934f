import { describe, expect, test } from 'vitest';
import { isRecordingFolder, openRecording } from '../../../src/formats/recording/open-recording';
import { TWO_NODES } from '../../support/nodes';
import { readProfile } from '../../../src/formats/read-profile';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  LONG,
  busySamples,
  eventually,
  isWindows,
  msIn,
  project,
  recordIn,
  startRecord,
} from './support';
import { tracksOf } from '../../support/tracks';

function folderOf({ temporary }: { temporary: string }) {
  return join(
    temporary,
    readdirSync(temporary).find((name) => /^heatline-recording-\w+$/.test(name))!,
  );
}

describe.each(TWO_NODES)('on Node $major', ({ path: node }) => {
  test('waiting is idle, and Heatline itself is not in the run', async () => {
    const cwd = project({
      'main.js': `
        new (require('node:worker_threads').Worker)('setTimeout(() => {}, 600)', { eval: true });
        process.on('exit', () => work('atExit', 80));`,
    });
    const { profile } = await recordIn(cwd, [node, 'main.js']);
    for (const { samples } of tracksOf(profile)) {
      expect(msIn(profile, '(idle)', [samples])).toBeGreaterThan(450);
    }
    expect(profile.threads.map(({ name }) => name).sort()).toEqual(['main', 'worker 2']);
    expect(profile.scripts.filter(({ url }) => url.includes('/dist/'))).toEqual([]);
    expect(msIn(profile, 'atExit')).toBeGreaterThan(0);
  });

  test('one long loop keeps its ticks from chunk to chunk, and regions overlap', async () => {
    const cwd = project({
      'main.js': `
        function longLoop(end) {
          let x = 1;
          for (let i = 0; (i & 0xfffff) !== 0 || Date.now() < end; i++) x = Math.imul(x, 31) ^ i;
          return x;
        }
        console.profile('checkout');
        work('first', 60);
        console.profile('payment');
        work('both', 60);
        console.profileEnd('checkout');
        work('second', 60);
        console.profileEnd('payment');
        console.profileEnd();
        longLoop(Date.now() + 1200);`,
    });
    const { profile } = await recordIn(cwd, [node, 'main.js']);
    expect(msIn(profile, 'longLoop')).toBeGreaterThan(900);
    const ran = profile.measurements[0].regions.map(({ title, samples }) => [
      title,
      ['first', 'both', 'second'].filter((name) => msIn(profile, name, [samples]) > 0),
    ]);
    expect(ran).toEqual([
      ['checkout', ['first', 'both']],
      ['payment', ['both', 'second']],
    ]);
  });
});

test('an empty program is not drowned by the start of the recording', async () => {
  const { profile } = await recordIn(project({ 'main.js': '' }), ['node', 'main.js']);
  expect(busySamples(profile)).toBeLessThan(40);
});

test('a long script is taken from the disk only if it is still what ran', async () => {
  const long = `work('é', 80); // ${'padding '.repeat(10_000)}`;
  const cwd = project({
    'main.js': `
      require('./kept.js');
      require('./changed.js');`,
    'kept.js': long,
    'changed.js': `require('fs').writeFileSync(__filename, 'something else');\n${long}`,
  });
  const { profile } = await recordIn(cwd, ['node', 'main.js']);
  for (const name of ['kept.js', 'changed.js']) {
    expect(profile.scripts.find(({ url }) => url.endsWith(name))?.text).toContain(long);
  }
});

test('the run has each script as it ran', async () => {
  const cwd = project({
    'main.js': `
      const fs = require('node:fs');
      require('./changed.js');
      require('./unsampled.js');
      fs.writeFileSync('changed.js', 'something else');
      eval('work("inEval", 80)\\n//# sourceURL=named.js');
      for (const end = Date.now() + 60; Date.now() < end; ) require('node:util').inspect(process.versions);`,
    'changed.js': `work('x', 80);\n//# sourceMappingURL=changed.js.map\n`,
    'unsampled.js': '',
  });
  const { profile } = await recordIn(cwd, ['node', 'main.js']);
  const script = (name: string) => profile.scripts.find(({ url }) => url.endsWith(name));
  expect(script('changed.js')?.text).toContain(`work('x', 80)`);
  expect(script('changed.js')?.sourceMapUrl).toBe('changed.js.map');
  expect(script('named.js')?.text).toContain('work("inEval", 80)');
  expect(script('node:internal/util/inspect')?.text).toContain('function formatValue');
  expect(profile.scripts.some(({ text }) => text?.includes('function inEval()'))).toBe(true);
  expect(profile.run).toMatchObject({
    title: 'node main.js',
    collector: 'inspector',
    command: ['node', 'main.js'],
    cwd,
    nodeVersion: expect.stringMatching(/^v\d/),
    intervalMicroseconds: 1000,
  });
});

test('scripts keep their text after a storm of evals', async () => {
  const cwd = project({
    'main.js': `
      for (let i = 0; i < 5000; i++) new Function('return ' + i);
      setTimeout(() => {
        work('lateEval', 400);
        require('node:vm').runInThisContext('work("x", 400) // compiled', __dirname + '/late.js');
      }, 400);
      globalThis.work = work;`,
    'late.js': '// on disk',
  });
  const { profile } = await recordIn(cwd, ['node', 'main.js']);
  const texts = profile.scripts.map(({ text }) => text);
  expect(texts).toContainEqual(expect.stringContaining('// compiled'));
  expect(texts).toContainEqual(expect.stringContaining('function lateEval()'));
});

test('after a SIGKILL, hot evals and files compiled in memory have the text that ran', async () => {
  const cwd = project({
    'main.js': `
      const fs = require('node:fs');
      require('./plain.js');
      work('inEval', 400);
      require.extensions['.js'] = (module, file) =>
        module._compile('// compiled\\n' + fs.readFileSync(file, 'utf8'), file);
      require('./hooked.js');
      console.log(process.pid);
      work('last', ${LONG});`,
    'plain.js': `work('x', 100); // plain`,
    'hooked.js': `work('x', 100);`,
  });
  const recording = startRecord(cwd, ['node', 'main.js']);
  const [pid] = await recording.prints(/\d+/);
  const reader = await openRecording(folderOf(recording));
  await eventually(async () => msIn(await reader.read(), 'last')).toBeGreaterThan(0);
  process.kill(Number(pid), 'SIGKILL');
  await recording.ended;
  const texts = (await readProfile([recording.run])).scripts.map(({ text }) => text);
  for (const mark of ['// plain', '// compiled', 'function inEval()']) {
    expect(texts).toContainEqual(expect.stringContaining(mark));
  }
});

test('each version of a reloaded file has its own text', async () => {
  const cwd = project({
    'main.js': `
      globalThis.work = work;
      for (const version of ['first', 'second']) {
        require('node:fs').writeFileSync('mod.js', 'work("x", 100); // ' + version);
        require('./mod.js');
        delete require.cache[require.resolve('./mod.js')];
      }`,
  });
  const { profile } = await recordIn(cwd, ['node', 'main.js']);
  const versions = profile.scripts.filter(({ url }) => url.endsWith('mod.js'));
  expect(versions.map(({ text }) => text?.split(' ').at(-1)).sort()).toEqual(['first', 'second']);
});

test.skipIf(isWindows)('a suspension is no heat, and a call that blocks is', async () => {
  const cwd = project({
    'main.js': `
      const { execSync, spawn } = require('node:child_process');
      (function blocked() { execSync('sleep 0.6'); })();
      spawn('sh', ['-c', 'sleep 0.1; kill -STOP $PPID; sleep 2; kill -CONT $PPID; touch resumed']);
      while (!require('node:fs').existsSync('resumed')) work('suspended', 10);
      work('suspended', 50);`,
  });
  const { profile } = await recordIn(cwd, ['node', 'main.js']);
  expect(msIn(profile, 'blocked')).toBeGreaterThan(400);
  expect(msIn(profile, 'suspended')).toBeLessThan(1500);
  expect(msIn(profile, '(not sampled)')).toBeGreaterThan(1900);
});

test('deep, varied stacks are sampled less often, and a running loop keeps its time', async () => {
  const cwd = project({
    'main.js': `
      const steps = [0, 1, 2, 3].map((n) => new Function('next', 'depth', 'return next(depth - 1) + ' + n));
      function leaf() { let x = 1; for (let i = 0; i < 2e5; i++) x = Math.imul(x, 31) ^ i; return x; }
      const next = (depth) => (depth ? steps[Math.floor(Math.random() * 4)](next, depth) : leaf());
      function outer() {
        while (!require('node:fs').existsSync('thinned')) next(120);
      }
      console.log('up');
      outer();`,
  });
  const recording = startRecord(cwd, ['node', 'main.js']);
  await recording.prints(/up/);
  const reader = await openRecording(folderOf(recording));
  await eventually(async () => (await reader.read()).warnings.join()).toContain('deep and varied');
  const before = msIn(await reader.read(), 'leaf');
  await eventually(async () => msIn(await reader.read(), 'leaf')).toBeGreaterThan(before + 500);
  writeFileSync(join(cwd, 'thinned'), '');
  await recording.ended;
  const profile = await readProfile([recording.run]);
  expect(msIn(profile, 'outer')).toBeGreaterThan(0.95 * msIn(profile, 'leaf'));
});

test('a recording can be followed while it runs', async () => {
  const cwd = project({ 'main.js': `console.log('up'); work('serving', ${LONG});` });
  const recording = startRecord(cwd, ['node', 'main.js']);
  await recording.prints(/up/);
  const folder = folderOf(recording);
  expect(await isRecordingFolder(folder)).toBe(true);
  expect(await isRecordingFolder(cwd)).toBe(false);
  const reader = await openRecording(folder);
  const heat = async () => msIn(await reader.read(), 'serving');
  await eventually(heat).toBeGreaterThan(0);
  await eventually(heat).toBeGreaterThan((await heat()) + 200);

  const [{ measurements, run }] = await Promise.all([reader.read(), reader.read()]);
  const times = measurements[0].tracks[0].samples.time!;
  expect(new Set(times).size / times.length, 'no chunk is read twice').toBeGreaterThan(0.99);
  expect(run.title).toBe('node main.js');
  recording.child.kill();
  await recording.ended;
});
