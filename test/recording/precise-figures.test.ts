import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { DENSELY, record, report, ROOT, WORKLOADS } from '../support/cli';
import { NODES, TWO_NODES } from '../support/nodes';

const TSX = join(ROOT, 'node_modules', 'tsx', 'dist', 'cli.mjs');
const TYPED = join(WORKLOADS, 'precise', 'typed.ts');

const precise = (command: string[], flags: string[] = []) =>
  record(command, ['--collector', 'precise', ...flags]);
const sum = (rows, key: string) => rows.reduce((total, row) => total + row[key], 0);

/** Each line's percentage of the samples on all of `lines`. */
function shares(rows, file: string, lines: number[], key = 'selfSamples') {
  const on = (line: number) => rows.filter((row) => row.file.endsWith(file) && row.line === line);
  const counts = lines.map((line) => sum(on(line), key));
  const total = counts.reduce((a, b) => a + b);
  expect(total).toBeGreaterThan(200);
  return counts.map((count) => (100 * count) / total);
}

function expectWithin(points: number, actual: number[], expected: number[]) {
  const errors = actual.map((value, index) => Math.abs(value - expected[index]));
  expect(Math.max(...errors), `${actual} should be ${expected}`).toBeLessThanOrEqual(points);
}

describe.each(TWO_NODES)('on Node $major', ({ path: node }) => {
  test('inlined code is on its own lines, in its own file', async () => {
    const run = await precise([node, join(WORKLOADS, 'inlined', 'main.js'), '251']);
    const { rows, totalSamples } = await report(run, 'lines');
    const inMix = rows.filter((row) => row.file.endsWith('mix.js'));
    const inMain = rows.filter((row) => row.file.endsWith('main.js'));
    const ran = [
      ...inMix.filter(({ line }) => line >= 16 && line <= 20),
      ...inMain.filter(({ line }) => line <= 13),
    ];
    expect(ran).toHaveLength(inMix.length + inMain.length);
    expect(sum(ran, 'selfSamples') / totalSamples).toBeGreaterThan(0.95);
    expect(sum(inMix, 'selfSamples') / totalSamples).toBeGreaterThan(0.6);
  });

  test.runIf(process.platform === 'linux')('C++ entry points belong to their lines', async () => {
    const run = await precise([node, join(WORKLOADS, 'natives.js')]);
    const { rows, totalSamples } = await report(run, 'entry-points');
    const topTwo = rows.slice(0, 2).map(({ name, callers }) => `${name}:${callers[0].line}`);
    expect(topTwo.sort()).toEqual(['Builtin_JsonParse:6', 'Builtin_JsonStringify:7']);
    expect(sum(rows.slice(0, 2), 'samples') / totalSamples).toBeGreaterThan(0.8);

    const functions = (await report(run, 'functions')).rows;
    const unknown = functions.filter(({ name }) => /^\((unknown|program)/.test(name));
    const unnamed = rows.filter(({ name }) => name.startsWith('('));
    const lost = sum(unknown, 'selfSamples') + sum(unnamed, 'samples');
    expect(lost / totalSamples).toBeLessThan(0.02);
    expect(functions.map(({ name }) => name).join()).not.toMatch(/Builtin_|CEntry/);
  });

  test('interpreted code keeps its time, which does not go to its caller', async () => {
    const program = join(WORKLOADS, 'precise', 'interpreted.js');
    const run = await precise([node, '--no-turbofan', '--no-maglev', '--no-sparkplug', program]);
    const { rows, totalSamples } = await report(run, 'functions');
    expect(rows[0].name).toBe('count');
    expect(rows[0].selfSamples / totalSamples).toBeGreaterThan(0.8);
  });
});

describe.each(NODES)('on Node $major', ({ path: node }) => {
  test('lines have self and total time', async () => {
    const run = await precise([node, join(WORKLOADS, 'split.js'), '601'], DENSELY);
    const { rows } = await report(run, 'lines');
    expectWithin(5, shares(rows, 'split.js', [4, 5, 6]), [10, 30, 60]);
    expectWithin(5, shares(rows, 'split.js', [11, 12], 'totalSamples'), [25, 75]);
  });

  test('tsx gets the lines of the TypeScript file', async () => {
    const { rows } = await report(await precise([node, TSX, TYPED], DENSELY), 'lines');
    expectWithin(6, shares(rows, 'typed.ts', [10, 11]), [25, 75]);
  });

  test('a deoptimisation is at its expression', async () => {
    const run = await precise([
      node,
      '--no-turbo-inlining',
      '--no-concurrent-recompilation',
      join(WORKLOADS, 'precise', 'deopts.js'),
    ]);
    expect((await report(run, 'deopts')).rows).toContainEqual(
      expect.objectContaining({ line: 4, column: 22, reason: 'wrong map' }),
    );
  });
});

test('a builtin without a frame does not put its time on the line of another function', async () => {
  const program = join(WORKLOADS, 'precise', 'hidden-caller.js');
  const run = await precise([process.execPath, '--no-turbo-inlining', program]);
  const { rows, totalSamples } = await report(run, 'functions');
  expect(rows[0].name).toBe('read');
  expect(rows[0].selfSamples / totalSamples).toBeGreaterThan(0.8);
});

test.each([
  { ...NODES[0], flags: [] },
  ...NODES.filter(({ major }) => major === 26).map((node) => ({
    ...node,
    flags: ['--no-turbofan'],
  })),
])('write barriers are on no line of Node $major $flags', async ({ path, flags }) => {
  const program = `const ring = new Array(64);
    function fill() {
      for (let i = 0; i < 5000; i++) {
        ring[i & 63] = { i };
      }
    }
    for (const end = Date.now() + 400; Date.now() < end; ) fill();`;
  const { rows, warnings } = await report(
    await precise([path, ...flags, '--eval', program]),
    'own-lines',
  );
  const elsewhere = rows.filter(({ line }) => line !== 3 && line !== 4);
  expect(sum(elsewhere, 'costPercent')).toBeLessThan(10);
  expect(warnings.join()).toContain('side paths of optimised code');
  expect(warnings.join()).not.toContain('may be wrong');
});

test.each(NODES.filter(({ major }) => major === 26))(
  "Maglev's loops keep their lines on Node $major",
  async ({ path }) => {
    const program = `function f() {
      for (let i = 0; i < 4; i++) {
        JSON.parse(text);
      }
    }
    const text = JSON.stringify([...Array(2000).keys()]);
    for (let i = 0; i < 8000; i++) f();`;
    const run = await precise([path, '--no-turbofan', '--eval', program]);
    expectWithin(5, shares((await report(run, 'lines')).rows, '[eval]', [2, 3]), [0, 100]);
  },
);

describe.each(NODES.filter(({ major }) => major < 26).slice(-1))('tiers on $major', ({ path }) => {
  const program = 'function warm(x) { for (let i = 0; i < 4e7; i++) x ^= i; } warm(1)';
  const command = [path, '--max-optimized-bytecode-size=0', '--eval', program];

  test('are off where they have no lines, and the run says so', async () => {
    const run = await precise(command);
    const { rows, warnings, totalSamples } = await report(run, 'lines');
    expect((await readProfile([run])).run.tiersTurnedOff).toContain('Sparkplug');
    expect(warnings.join()).not.toContain('turned off');
    expect(rows[0].selfSamples / totalSamples).toBeGreaterThan(0.8);
  });

  test('can be kept, with their samples on the function', async () => {
    const run = await precise(command.toSpliced(1, 0, '--always-sparkplug'), ['--keep-all-tiers']);
    const [lines, functions] = [await report(run, 'lines'), await report(run, 'functions')];
    expect((await readProfile([run])).run.tiersTurnedOff).toBeUndefined();
    expect(functions.rows[0].name).toBe('warm');
    const placed = lines.rows.filter(({ line }) => line !== null);
    expect(sum(placed, 'selfSamples')).toBeLessThan(functions.rows[0].selfSamples / 2);
  });
});
