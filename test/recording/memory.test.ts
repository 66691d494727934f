import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRun } from '../../src/engine/engine';
import { CLI, heatline, record, report, scratchFolder, WORKLOADS } from '../support/cli';
import { NODES, TWO_NODES, UNLIKE_NODES } from '../support/nodes';
import { launch, LONG, project, recorderWith } from './recorder/support';

const USUAL_NODE = (NODES.find(({ major }) => major === 24) ?? NODES[0]).path;
const SERVER = join(WORKLOADS, 'memory', 'leaking-server.js');
const { recordIn, startRecord } = recorderWith('auto');
/** More ticks than usual keep chance well within the margins. */
const ALLOCATIONS = ['--measure', 'allocations', '--interval', '500'];
const RETAINED = ['--measure', 'retained'];

type Row = Record<string, number> & { name: string; file: string };

async function bytesByLine(run: string, ending: string) {
  const rows: Row[] = (await report(run, 'own-lines')).rows;
  const ofFile = rows.filter(({ file }) => file.endsWith(ending));
  return new Map(ofFile.map(({ line, costValue }) => [line, costValue]));
}

async function bytesByFunction(run: string, more: string[] = []) {
  const rows: Row[] = (await report(run, 'functions', more)).rows;
  return new Map(rows.toReversed().map(({ name, selfValue }) => [name, selfValue]));
}

const sumOf = (values: Iterable<number>) => [...values].reduce((sum, value) => sum + value, 0);

function expectNear(actual: number | undefined, expected: number, margin: number) {
  expect(Math.abs((actual ?? 0) - expected), `${actual} for ${expected}`).toBeLessThan(margin);
}

describe('allocations', () => {
  test.each(UNLIKE_NODES)('are 10, 30 and 60% on Node $major, and no time', async ({ path }) => {
    const run = await record([path, join(WORKLOADS, 'allocations.js')], ALLOCATIONS);
    const bytes = await bytesByLine(run, 'allocations.js');
    const total = sumOf(bytes.values());
    expectNear(total, 1920e6, 192e6);
    [0.1, 0.3, 0.6].forEach((share, step) => expectNear(bytes.get(6 + step)! / total, share, 0.05));
    // The interpreter boxes that line's numbers until it is compiled.
    expect(bytes.get(9) ?? 0).toBeLessThan(0.005 * total);
    const { metrics, warnings } = (await openRun([run], { workspaceFolders: [] })).view(
      'overview',
      {},
      {},
    );
    expect([metrics.map(({ name }) => name), warnings]).toEqual([['allocated'], []]);
  });

  test.each(UNLIKE_NODES)(
    'in straight code are on their lines or on none, on Node $major',
    async (node) => {
      const run = await record([node.path, join(WORKLOADS, 'memory', 'straight.js')], ALLOCATIONS);
      const bytes = await bytesByLine(run, 'straight.js');
      const truth = new Map([
        [5, 128e6],
        [10, 64e6],
        [11, 128e6],
        [13, 128e6],
      ]);
      const misplaced = [...bytes].filter(([line]) => !truth.has(line));
      expect(sumOf(misplaced.map(([, value]) => value))).toBeLessThan(0.05 * sumOf(truth.values()));
      if (node.major === 20) {
        expect((await report(run, 'own-lines')).warnings.join()).toContain('Node 22 or later');
      } else {
        truth.forEach((expected, line) => expectNear(bytes.get(line), expected, 40e6));
      }
    },
  );

  test('of a mix agree with each line measured alone', async () => {
    const program = join(WORKLOADS, 'memory', 'mix.js');
    const alone = execFileSync(USUAL_NODE, [program, 'alone'], { encoding: 'utf8' });
    const truth = new Map<number, number>(JSON.parse(alone));
    const bytes = await bytesByLine(await record([USUAL_NODE, program], ALLOCATIONS), 'mix.js');
    const total = sumOf(truth.values());
    expectNear(sumOf(bytes.values()), total, 0.1 * total);
    truth.forEach((expected, line) => expectNear(bytes.get(line), expected, 0.06 * total));
  });

  test('reach workers, children and inlined functions, and large objects say so', async () => {
    const cwd = project({
      'make.js': `// Inlined into its caller.
        exports.make = (i) => ({ a: i, b: i, c: i });`,
      'main.js': `const { Worker, isMainThread } = require('node:worker_threads');
        const { make } = require('./make');
        const ring = new Array(64);
        function fill() { for (let i = 0; i < 4e6; i++) ring[i & 63] = make(i); }
        function large() { for (let i = 0; i < 10; i++) ring[0] = new Array(2e6); }
        fill();
        if (isMainThread && !process.send) {
          large();
          new Worker(__filename);
          require('node:child_process').fork(__filename);
        }`,
    });
    const { run } = await recordIn(cwd, [USUAL_NODE, 'main.js'], ALLOCATIONS);
    const threads: Row[] = (await report(run, 'threads')).rows;
    expect(threads).toHaveLength(3);
    expectNear((await bytesByLine(run, 'make.js')).get(2), 3 * 192e6, 0.15 * 3 * 192e6);
    expectNear((await bytesByFunction(run)).get('large'), 160e6, 16e6);
    const large = await report(run, 'functions', ['--filter', 'name = large']);
    expect(large.rows[0].selfSamples).toBeLessThan(15);
    const hot = await report(run, 'functions', ['--filter', 'self > 300MB']);
    expect(hot.rows.map(({ name }: Row) => name)).toEqual([expect.stringContaining('make')]);
  });

  test('on two equal lines go to both, or to neither if the ticks are too few', async () => {
    const cwd = project({
      'main.js': `function twice() { for (let i = 0; i < 150; i++) {
          globalThis.keep = new Array(100);
          globalThis.keep = new Array(100);
        } }
        twice();`,
    });
    const { run } = await recordIn(cwd, [USUAL_NODE, 'main.js'], ['--measure', 'allocations']);
    const bytes = await bytesByLine(run, 'main.js');
    expect(bytes.has(2)).toBe(bytes.has(3));
    expect((await bytesByFunction(run)).get('twice')).toBeGreaterThan(0);
  });

  test('are by function where the precise collector cannot run, and say why', async () => {
    const cwd = project({
      'main.js': `function build() { return Array.from({ length: 5e5 }, (_, i) => ({ i })); }
        build();`,
    });
    const { run, stderr } = await recordIn(cwd, [USUAL_NODE, '--no-opt', 'main.js'], ALLOCATIONS);
    expect(stderr).toContain('The inspector was used, because --no-opt');
    const { rows } = await report(run, 'functions', ['--filter', 'name = build']);
    expect(rows[0].file).toMatch(/main\.js$/);
    expect(rows[0].totalValue).toBeGreaterThan(15e6);
    expect((await report(run, 'lines')).warnings.join()).toContain('counts an inlined function');
  });

  test('leave the heap sampler to a program that starts it itself', async () => {
    const cwd = project({
      'main.js': `const session = new (require('node:inspector').Session)();
        session.connect();
        session.post('HeapProfiler.startSampling');
        globalThis.kept = new Array(1e6).fill(0);
        setTimeout(() => session.post('HeapProfiler.stopSampling', (error) => console.log(error)), 600);`,
    });
    const { stdout, stderr } = await recordIn(cwd, [USUAL_NODE, 'main.js'], ALLOCATIONS);
    expect(stdout).toBe('null\n');
    expect(stderr).toContain("started V8's heap sampler itself");
  });
});

describe('retained memory', () => {
  test('names the handler that leaks, and its growth leaves out the start and a cache', async () => {
    const recording = startRecord(scratchFolder(), [USUAL_NODE, SERVER], RETAINED);
    await recording.prints(/served 1500/);
    recording.child.kill('SIGINT');
    await recording.ended;
    const alive = await bytesByFunction(recording.run);
    expectNear(alive.get('startUp'), 16e6, 2e6);
    expect(alive.get('subscribe')).toBeGreaterThan(10e6);
    expect(alive.get('churn') ?? 0).toBeLessThan(0.3e6);

    const run = await openRun([recording.run], { workspaceFolders: [] });
    const { durationMs } = run.view('overview', {}, {});
    const grown = await bytesByFunction(recording.run, ['--from', `${0.7 * durationMs}`]);
    expect(grown.get('subscribe')! / sumOf(grown.values())).toBeGreaterThan(0.75);
    expect(grown.has('startUp')).toBe(false);

    const { memory } = run.view('timeline', {}, { by: 'category', buckets: 20 });
    const [heap, external, rss] = memory.map(({ values }) => values[19]);
    expect(heap).toBeGreaterThan(26e6);
    expect(external).toBeGreaterThan(0);
    expect(rss).toBeGreaterThan(heap);
  });

  test('of an attached server is what it has kept since', async () => {
    const server = launch([process.execPath, '--inspect=127.0.0.1:0', SERVER]);
    const [url] = await server.prints(/ws:\S+/, 'stderr');
    await server.prints(/served 500/);
    const run = join(scratchFolder(), 'run.heatline');
    const attaching = launch([
      process.execPath,
      CLI,
      'attach',
      '--url',
      url,
      ...RETAINED,
      '-o',
      run,
    ]);
    await attaching.prints(/Recording process/, 'stderr');
    const served = server.output.stdout.length;
    await expect
      .poll(() => server.output.stdout.length, { timeout: LONG })
      .toBeGreaterThan(served + 12);
    attaching.child.kill('SIGINT');
    expect((await attaching.ended).stderr).toContain('Only what was allocated after attaching');
    const { rows } = await report(run, 'files', ['--filter', 'category = own']);
    expect(rows[0].selfValue).toBeGreaterThan(3e6);
    expect((await bytesByFunction(run)).has('startUp')).toBe(false);
    expect(server.child.exitCode).toBeNull();
  });

  test.each(TWO_NODES)('survives running out of memory on Node $major', async (node) => {
    const cwd = project({
      'main.js': `const kept = [];
        function hoard() { for (let i = 0; i < 100; i++) kept.push(new Array(1000).fill(i)); }
        setInterval(hoard, 15);`,
    });
    const command = [node.path, '--max-old-space-size=64', 'main.js'];
    const { run, status } = await recordIn(cwd, command, RETAINED);
    expect(status).not.toBe(0);
    expect((await bytesByFunction(run)).get('hoard')).toBeGreaterThan(10e6);
  });
});

test('a .heapprofile opens by function, with the bytes that it states', async () => {
  const cwd = project({
    'main.js': `function keep() { return new Array(1e6); }
      globalThis.kept = keep();`,
  });
  execFileSync(USUAL_NODE, ['--heap-prof', 'main.js'], { cwd });
  const file = join(
    cwd,
    readdirSync(cwd).find((name) => name.endsWith('.heapprofile'))!,
  );
  const sizes = readFileSync(file, 'utf8').matchAll(/"selfSize":(\d+)/g);
  const bytes = await bytesByFunction(file);
  expectNear(bytes.get('keep'), 8e6, 1e6);
  const { rows } = await report(file, 'tree');
  expect(sumOf(rows.map(({ selfValue }: Row) => selfValue))).toBe(
    sumOf([...sizes].map(([, size]) => Number(size))),
  );
});

test.each([
  [['--measure', 'allocations', '--measure', 'retained'], 'cannot be measured together'],
  [['--measure', 'retained', '--measure', 'time'], 'heap sampler slows the program'],
  [['--measure', 'allocations', '--collector', 'perf'], 'choose auto or inspector or precise'],
])('%j is refused with the reason', async (flags, reason) => {
  const { status, stderr } = await heatline(['record', ...flags, '--', 'node', '-v'], {
    cwd: scratchFolder(),
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
});
