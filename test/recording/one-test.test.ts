import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRun } from '../../src/engine/engine';
import { TEST_RUNNERS, type TestRunner } from '../../src/protocol/tests';
import { findTests } from '../../src/server/tests/find-tests';
import { ROOT, scratchFolder } from '../support/cli';
import { AdapterClient } from '../support/debug-client';
import { NODES } from '../support/nodes';

/**
 * The log is a witness of what ran, and for how long. Work whose label matches `OWN` is what a test
 * takes for its own, and runs in another function than the rest.
 */
const WORK = `const { appendFileSync } = require('node:fs');
function spin(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }
function own(ms) { spin(ms); }
function other(ms) { spin(ms); }
exports.work = (label, ms = 1) => {
  (new RegExp(process.env.OWN).test(label) ? own : other)(ms);
  const entry = { label, ms, setting: process.env.SETTING };
  appendFileSync(__dirname + '/ran.log', JSON.stringify(entry) + '\\n');
};
if (process.argv[2] === 'child') exports.work('child', 100);
`;

const IMPORTS: Record<TestRunner, string> = {
  'node:test': `import { before, describe, it } from 'node:test';`,
  vitest: `import { beforeAll as before, describe, it } from 'vitest';`,
  jest: 'const before = beforeAll;',
  mocha: '',
};

const HAVE_TABLES: TestRunner[] = ['jest', 'vitest'];

function testFile(runner: TestRunner) {
  const table = HAVE_TABLES.includes(runner)
    ? "it.each([1, 2])('adds %i', (n: number) => work(`row ${n}`, 40));"
    : 'for (const n of [1, 2]) it(`adds ${n}`, () => work(`row ${n}`, 40));';
  return `import { execFileSync } from 'node:child_process';
import { work } from '../work.cjs';
${IMPORTS[runner]}
work('loading', 60);
describe('cart', () => {
  before(() => work('set-up', 60));
  it('sums [a] (b)', async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(() => resolve(work('timer', 150)), 1));
    execFileSync(process.execPath, ['work.cjs', 'child']);
  });
  it('sums [a] (b) twice', () => work('longer name'));
  it('SUMS [a] (b)', () => work('other case'));
});
describe('cart rows', () => {
  before(() => work('own set-up', 60));
  ${table}
  it('adds nothing', () => work('beside the table', 20));
});
describe('cart rows again', () => {
  it('sums [a] (b)', () => work('other suite'));
});
it('fails', () => { work('fails', 80); throw new Error('no'); });
it('never ends', () => { work('never ends'); for (;;) work('more', 50); });
if (work.length > 5) it('is left out', () => work('left out'));
`;
}

const SCRIPTS: Record<TestRunner, string> = {
  'node:test': 'node --import tsx --test test/*.ts',
  vitest: 'vitest --config unit.config.mjs',
  jest: 'jest --coverage --config unit.config.json',
  mocha: 'mocha --require tsx/cjs',
};

/** A package of a monorepo, whose runner is installed at the root. */
function monorepo(runner: TestRunner) {
  const root = scratchFolder('one test ');
  const folder = join(root, 'packages', 'shop');
  const namesake = `${IMPORTS[runner]} describe('cart', () => { it('sums [a] (b)', () => { throw new Error('other file'); }); });`;
  const compilerOptions = { isolatedModules: true, module: 'commonjs' };
  const files = {
    'package.json': JSON.stringify({ scripts: { test: `SETTING=on ${SCRIPTS[runner]}` } }),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'unit.config.mjs': `export default { test: { include: ['test/*'] } };`,
    'unit.config.json': JSON.stringify({ preset: 'ts-jest', testRegex: 'test/.*tsx?$' }),
    '.mocharc.json': JSON.stringify({ spec: 'test/*.ts*', timeout: 20_000 }),
    'work.cjs': WORK,
    'test/cart.ts': testFile(runner),
    'test/cart.tsx': namesake,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  return join(folder, 'test', 'cart.ts');
}

async function attributesOf(program: string, title: string) {
  const { folder, tests } = (await findTests(program, readFileSync(program, 'utf8')))!;
  rmSync(join(folder, 'ran.log'), { force: true });
  return {
    program,
    cwd: folder,
    test: tests.find((found) => found.title.startsWith(title))!.choice,
  };
}

async function profile(program: string, title: string, OWN: string, options: object = {}) {
  const attributes = await attributesOf(program, title);
  const client = new AdapterClient();
  const outcome = await client.runToEnd({ ...attributes, env: { OWN }, ...options });
  const output = `${client.printed.stdout}${client.printed.stderr}`;
  return { client, outcome, output, ran: () => logIn(attributes.cwd) };
}

function logIn(folder: string): { label: string; ms: number; setting?: string }[] {
  const lines = readFileSync(join(folder, 'ran.log'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/**
 * The test's time holds the work that is its own, and none of the rest or of the runner's start.
 * Samples are counted, not weighed: on a busy machine, one at the edge can last as long as ten.
 */
async function expectOwnTime(client: AdapterClient, leastMs: number) {
  const run = await openRun([client.runPath()], { workspaceFolders: [] });
  const testTime = run.view('overview', {}, {}).run.testTime!;
  const [inTest, inRun] = [testTime, {}].map((selection) => {
    const { rows } = run.view('functions', selection, { limit: 1e6 });
    const ofWork = rows.filter(({ file }) => file?.endsWith('work.cjs'));
    const samplesIn = (wanted: string) =>
      ofWork.find(({ name }) => name === wanted)?.total?.samples ?? 0;
    const ofRunner = rows.filter(({ category }) => category === 'dependency');
    const runner = ofRunner.reduce((sum, { self }) => sum + self.samples, 0);
    return { own: samplesIn('own'), other: samplesIn('other'), runner };
  });
  expect(testTime.toMs - testTime.fromMs).toBeGreaterThan(leastMs * 0.9);
  expect(inTest.own).toBeGreaterThan(inRun.own * 0.8);
  expect(inTest.other).toBeLessThan(inRun.other * 0.2);
  expect(inTest.runner).toBeLessThanOrEqual(inRun.runner * 0.25);
}

const labelsOf = (ran: ReturnType<typeof logIn>) => ran.map(({ label }) => label);
const [oldest] = NODES;
const newer = NODES.find(({ major }) => major === 24) ?? oldest;

describe.for(TEST_RUNNERS)('%s', (runner) => {
  const program = monorepo(runner);

  test(`runs one test alone, and keeps its own time, on Node ${newer.major}`, async () => {
    const options = { runtimeExecutable: newer.path };
    const { client, outcome, output, ran } = await profile(
      program,
      'sums [a] (b)',
      'timer|child',
      options,
    );
    expect(outcome, output).toEqual({ exitCode: 0, stopped: false });
    const ofTests = ran().filter(({ label }) => label !== 'own set-up');
    expect(labelsOf(ofTests)).toEqual(['loading', 'set-up', 'timer', 'child']);
    expect(ran()[0].setting).toBe('on');
    await expectOwnTime(client, 250);
  });

  test(`runs a suite with its own set-up, on Node ${oldest.major}`, async () => {
    const { client, outcome, output, ran } = await profile(program, 'cart rows', 'own|row|table');
    expect(outcome, output).toEqual({ exitCode: 0, stopped: false });
    const ofTests = ran().filter(({ label }) => !['loading', 'set-up'].includes(label));
    expect(labelsOf(ofTests)).toEqual(['own set-up', 'row 1', 'row 2', 'beside the table']);
    await expectOwnTime(client, 160);
  });
});

test.for(HAVE_TABLES)('%s runs the rows of a table, under the inspector', async (runner) => {
  const program = monorepo(runner);
  const { client, ran } = await profile(program, 'adds', 'row', { collector: 'inspector' });
  expect(labelsOf(ran()).filter((label) => /row|table/.test(label))).toEqual(['row 1', 'row 2']);
  await expectOwnTime(client, 80);
});

describe('a test', () => {
  const program = monorepo('node:test');

  test('that fails keeps its time', async () => {
    const { client, outcome } = await profile(program, 'fails', 'fails');
    expect(outcome.exitCode).toBe(1);
    await expectOwnTime(client, 80);
  });

  test('that does not run leaves no run, and says so', async () => {
    const { outcome } = await profile(program, 'is left out', 'left');
    expect(outcome.problem).toMatch(/^The test did not run/);
  });

  test('that never ends has its time up to Stop', async () => {
    const attributes = await attributesOf(program, 'never ends');
    const client = new AdapterClient();
    await client.begin({ ...attributes, env: { OWN: 'more' } });
    await expect.poll(() => labelsOf(logIn(attributes.cwd)), { timeout: 30_000 }).toContain('more');
    await client.send('heatlineStop');
    await client.terminated;
    await expectOwnTime(client, 50);
  });
});

test('a subtest of node:test runs without those beside it', async () => {
  const program = monorepo('node:test');
  writeFileSync(
    program,
    `import test from 'node:test'; import { work } from '../work.cjs';
    test('outer', async (t) => {
      work('outer', 60);
      await t.test('first', () => work('first'));
      await t.test('second', () => work('second', 80));
    });`,
  );
  const { client, ran } = await profile(program, 'second', 'second', {
    runtimeExecutable: newer.path,
  });
  expect(labelsOf(ran())).toEqual(['outer', 'second']);
  await expectOwnTime(client, 80);
});
