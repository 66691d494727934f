import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { heatline, record, report, ROOT, WORKLOADS } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { project } from '../recorder/support';
import { SETUPS, SLEEP, WAITS, waitsOf } from './support';

const node = process.execPath;

it('gives the lines of waits.mjs their counts, and times that the run bears out', async () => {
  const run = await record([node, join(WORKLOADS, 'waits.mjs')], WAITS);
  const { at, places, warnings } = await waitsOf(run);
  expect(places).toEqual(['waits.mjs:9', 'waits.mjs:8', 'waits.mjs:7', 'waits.mjs:12']);
  expect(warnings).toEqual([]);
  for (const [line, count, ms] of [
    [7, 10, 200],
    [8, 100, 600],
    [9, 10, 1200],
  ]) {
    const row = at[`waits.mjs:${line}`];
    expect(row).toMatchObject({ count, estimated: false, stillWaiting: 0 });
    // A busy machine makes timers late, so only the lower bound is tight.
    expect(row.waitMs).toBeGreaterThan(0.85 * ms);
    expect(row.waitMs).toBeLessThan(3 * ms);
    expect(row.maxMs).toBeGreaterThanOrEqual(row.waitMs / count);
  }
  expect(at['waits.mjs:8'].inARow).toMatchObject({ count: 10, calls: 10 });
  expect(at['waits.mjs:7'].inARow).toBeNull();
  expect(at['waits.mjs:12'].costMs).toBeLessThan(0.05 * at['waits.mjs:12'].waitMs);
  const { stdout } = await heatline(['report', run]);
  expect(stdout).toMatch(/waits\.mjs:8 .*10 waits in a row, [\d.]+ ms each/);
  expect(stdout).not.toContain('%');
});

const FORMS = `${SLEEP} import { AsyncLocalStorage } from 'node:async_hooks'; import { slowly } from 'library';
new AsyncLocalStorage().enterWith(1); Error.stackTraceLimit = 0; Error.prepareStackTrace = () => 'mine';
async function passOn() { return sleep(5); }
async function* ticks() { for (let i = 0; i < 3; i++) { await sleep(2); yield i; } }
async function leaf() { await sleep(40); }
await passOn();
await { then: (resolve) => setTimeout(resolve, 5) };
await Promise.resolve(1); await null;
for await (const tick of ticks());
await sleep(2).then(() => sleep(2)).catch(() => {});
await Promise.all([leaf(), leaf(), leaf()]);
const chain = sleep(2)
  .then(() => sleep(30))
  .then(() => 1)
  .catch(() => {});
await slowly();
try { await sleep(2).then(() => { throw 1; }); } catch {}
await chain;
setTimeout(() => work('holder', 130)); const start = performance.now();
await sleep(250);
console.log(performance.now() - start);
`;

it.each(SETUPS)('knows each form of wait on Node $major, $collector', async (setup) => {
  const cwd = project({
    'main.mjs': FORMS,
    'node_modules/library/index.js':
      'exports.slowly = async () => { await new Promise((go) => setTimeout(go, 5)); };',
  });
  const run = join(cwd, 'run.heatline');
  const flags = [...WAITS, '--collector', setup.collector, '-o', run];
  const { stdout } = await heatline(['record', ...flags, '--', setup.path, 'main.mjs'], { cwd });
  const { at, counts } = await waitsOf(run);
  // The chain may have ended before its await, on a slow machine.
  delete counts['main.mjs:18'];
  const expected = {
    4: 3,
    5: 3,
    6: 1,
    7: 1,
    9: 3,
    10: 1,
    11: 1,
    13: 1,
    14: 1,
    16: 1,
    17: 1,
    20: 1,
  };
  expect(counts).toEqual(
    Object.fromEntries(Object.entries(expected).map(([line, n]) => [`main.mjs:${line}`, n])),
  );
  const [leaf, all, held] = [5, 11, 20].map((line) => at[`main.mjs:${line}`]);
  expect(leaf.openMs).toBeLessThan(0.6 * leaf.waitMs);
  expect(all.costMs).toBeLessThan(0.5 * all.waitMs);
  expect(all.waitedFor[0].name).toBe('leaf');
  expect(leaf.awaitedBy[0].line).toBe(11);
  expect(at['main.mjs:14'].waitMs).toBeGreaterThan(25);
  expect(at['main.mjs:16'].costMs).toBe(at['main.mjs:16'].waitMs);
  expect(held.waitMs / Number(stdout)).toBeCloseTo(1, 1);
  expect(held.heldMs).toBeGreaterThan(55);
  expect(held.idleMs).toBeGreaterThan(0.3 * (250 - held.heldMs));
});

it('leaves the wait for a lock with the line that waits for it', async () => {
  const cwd = project({
    'main.mjs': `${SLEEP} const queue = []; let isTaken = false;
async function task() {
  await new Promise((go) => (isTaken ? queue.push(go) : go((isTaken = true))));
  await sleep(20);
  queue.shift()?.();
}
await Promise.all([task(), task(), task(), task()]);`,
  });
  const { at } = await waitsOf(await record([node, 'main.mjs'], WAITS, { cwd }));
  expect(at['main.mjs:3']).toMatchObject({ count: 3, costMs: at['main.mjs:3'].waitMs });
  expect(at['main.mjs:4'].inARow).toBeNull();
});

describe('compiled code', () => {
  const files = {
    'main.ts': `import { load } from './load.ts';

interface Unused { name: string }
async function main(): Promise<void> {
  for (let i: number = 0; i < 6; i++) {
    await load(i);
  }
}
void main();`,
    'load.ts': `import { slowly } from 'library';
type Id = number;

export async function load(id: Id): Promise<Id> {
  await slowly();
  return id;
}`,
    'node_modules/library/index.js':
      'exports.slowly = async () => { await new Promise((go) => setTimeout(go, 5)); };',
  };
  const expectLines = async (run: string) => {
    const { counts, places, at, warnings } = await waitsOf(run);
    expect(warnings.join()).not.toContain('waits');
    expect(counts).toEqual({ 'main.ts:6': 6, 'load.ts:5': 6 });
    expect(places[0]).toBe('load.ts:5');
    expect(at['main.ts:6']).toMatchObject({ name: 'main', inARow: { count: 6 } });
  };
  const bundled = (target: string) => {
    const cwd = project(files);
    const options = { bundle: true, minify: target !== 'es2015', sourcemap: true, target };
    buildSync({ ...options, entryPoints: [join(cwd, 'main.ts')], outfile: join(cwd, 'out.js') });
    return cwd;
  };

  it.each(['precise', 'auto'])('under tsx, %s', async (collector) => {
    const command = [NODES.at(-1)!.path, join(ROOT, 'node_modules/tsx/dist/cli.mjs'), 'main.ts'];
    const flags = [...WAITS, '--collector', collector];
    await expectLines(await record(command, flags, { cwd: project(files) }));
  });

  it.each(SETUPS.filter(({ major }) => major >= 26))(
    'with types stripped by Node $major, $collector',
    async ({ path, collector }) => {
      const flags = [...WAITS, '--collector', collector];
      await expectLines(await record([path, 'main.ts'], flags, { cwd: project(files) }));
    },
  );

  it('in a minified bundle that holds a library, with --enable-source-maps', async () => {
    const command = [node, '--enable-source-maps', 'out.js'];
    await expectLines(await record(command, WAITS, { cwd: bundled('es2022') }));
  });

  it('says so if the compiler has replaced await', async () => {
    const run = await record([node, 'out.js'], WAITS, { cwd: bundled('es2015') });
    expect((await waitsOf(run)).warnings.join()).toContain('compile it for ES2018 or later');
  });
});

it.each(['precise', 'auto'])('follows workers and children, %s', async (collector) => {
  const cwd = project({
    'main.mjs': `import { fork } from 'node:child_process'; import { Worker } from 'node:worker_threads';
const worker = new Worker('./other.mjs'); worker.on('message', () => worker.terminate());
fork('./other.mjs');`,
    'other.mjs': `${SLEEP} import { parentPort } from 'node:worker_threads';
for (let i = 0; i < 7; i++) await sleep(10);
parentPort ? parentPort.on('message', () => {}).postMessage(0) : process.exit();`,
  });
  const run = await record([node, 'main.mjs'], [...WAITS, '--collector', collector], { cwd });
  expect((await waitsOf(run)).counts).toEqual({ 'other.mjs:2': 14 });
  const inWorker = await waitsOf(run, ['--filter', 'thread ~ "worker"']);
  expect(inWorker.counts).toEqual({ 'other.mjs:2': 7 });
});

it('samples a program that does nothing but await, and says so', async () => {
  const cwd = project({
    'main.mjs': `async function step() { await null; }
for (let i = 0; i < 200_000; i++) {
  await step();
}`,
  });
  const run = await record([node, 'main.mjs'], [...WAITS, '--collector', 'precise'], { cwd });
  const { at, warnings } = await waitsOf(run);
  expect(warnings.join()).toMatch(/as few as 1 in \d+ were sampled/);
  expect(at['main.mjs:3'].estimated).toBe(true);
  expect(at['main.mjs:3'].count).toBeGreaterThan(100_000);
  expect(at['main.mjs:3'].count).toBeLessThanOrEqual(200_000);
  const { stdout } = await heatline(['report', run, '--metric', 'time', '--view', 'functions']);
  expect(stdout).toContain('(measuring waits)');
});

it('says that the waits of a process are missing if it may not write them', async () => {
  const cwd = project({ 'main.js': `work('spin', 100);` });
  const run = await record(
    [NODES.at(-1)!.path, '--permission', '--allow-fs-read=*', 'main.js'],
    [...WAITS, '--collector', 'precise'],
    { cwd },
  );
  expect((await waitsOf(run)).warnings.join()).toContain('waits of main.js are missing');
});

it('refuses a collector that cannot measure waits, and a run that has none', async () => {
  const refused = await heatline(['record', ...WAITS, '--collector', 'perf', '--', node, '-v']);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('choose auto') });
  const stored = join(ROOT, 'test/released-runs/version-1.heatline');
  const missing = await heatline(['report', stored, '--view', 'waits']);
  expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining('--measure waits') });
});

it.each([
  [WAITS, 'inspector'],
  [[...WAITS, '--measure', 'time'], 'precise'],
])('%j takes the %s collector', async (flags, collector) => {
  const run = await record([node, '-e', '0'], flags);
  expect((await report(run, 'waits')).collector).toBe(
    process.platform === 'win32' ? 'inspector' : collector,
  );
});
