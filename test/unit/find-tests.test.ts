import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scriptSettings } from '../../src/debug/tests/script-settings';
import { mayHoldTests } from '../../src/protocol/tests';
import { declaredTests } from '../../src/server/tests/declared-tests';
import { patternsOf } from '../../src/server/tests/test-patterns';
import { findTestProject } from '../../src/server/tests/test-project';
import { scratchFolder } from '../support/cli';

const titles = (text: string, path = 'a.test.js') =>
  declaredTests(text, path)?.tests.map(({ title }) => title);

function patterns(text: string) {
  const { tests } = declaredTests(text, 'a.test.js')!;
  return patternsOf(tests).map((found, index) => ({ ...found, title: tests[index].title }));
}

/** Those of the full names that the test with this title would run. */
function chosen(text: string, title: string, names: string[]) {
  const { pattern } = patterns(text).find((found) => found.title === title)!;
  return names.filter((name) => new RegExp(pattern).test(name));
}

describe('the tests of a text', () => {
  test.for([
    [`describe('a', () => { it('b', () => {}); it.only('c', run); })`, ['a', 'b', 'c']],
    [`test.each([1, 2])('a %i', () => {}); test.concurrent.each\`x\`('b', f)`, ['a %i', 'b']],
    [`test.skipIf(slow)('a', f); test.skip('b', f); test.todo('c')`, ['a']],
    [`describe.skip('a', () => { it('b', f); })`, []],
    [`import t, { it as check } from 'node:test'; t.describe('a', f); check('b', f)`, ['a', 'b']],
    [`const test = require('node:test'); test('a', (t) => t.test('b', f))`, ['a', 'b']],
    [`import * as v from 'vitest'; v.test('a', f); v.expect(1, 'b')`, ['a']],
    [`import { test as base } from 'vitest'; const db = base.extend({}); db('a', f)`, ['a']],
    ['for (const n of sizes) test(`size ${n}`, f)', ['size ${n}']],
    [`import { test } from '@playwright/test'; test('a', f)`, []],
    [`function test(a, b) {} test('a', f)`, []],
    [`/a/.test('a', f); // it('b', f)\n"it('c', f)"`, []],
  ] as const)('%s', ([text, expected]) => {
    expect(titles(text)).toEqual(expected);
    expect(expected.length === 0 || mayHoldTests(text)).toBe(true);
  });

  test('are found in TypeScript and JSX, and are unknown in a broken text', () => {
    expect(titles(`it('a', (): void => { <T>x; })`, 'a.ts')).toEqual(['a']);
    expect(titles(`it('a', (): void => { <A b="c" />; })`, 'a.tsx')).toEqual(['a']);
    expect(titles(`it('a', () => {`)).toBeUndefined();
  });
});

describe('a pattern', () => {
  test('finds its own name alone, whatever that holds', () => {
    const names = fc.uniqueArray(fc.string({ unit: fc.constantFrom(...'a (.[$\\*|\n-') }));
    const property = fc.property(names, (all) => {
      const visible = all.map((name) => `x${name}`);
      const text = visible.map((name) => `it(${JSON.stringify(name)}, f);`).join('');
      for (const name of visible) {
        expect(chosen(text, name, visible)).toEqual([name]);
      }
    });
    fc.assert(property, { seed: 17, numRuns: 50 });
  });

  test('of a suite leaves out a suite and a test whose names start with its own', () => {
    const text = `describe('parse', () => { it('errors twice', f); shared(); });
      describe('parse errors', () => { it('once', f); }); it('parse fast', f);`;
    const own = ['parse errors twice', 'parse from a helper'];
    expect(chosen(text, 'parse', [...own, 'parse errors once', 'parse fast'])).toEqual(own);
  });

  test('of a table finds its rows, and not the tests beside it', () => {
    const text = `it.each(a)('adds %i', f); it.each(b)('adds $n twice', f); it('adds nothing', f);`;
    const names = ['adds 1', 'adds 2', 'adds 1 twice', 'adds nothing'];
    expect(chosen(text, 'adds %i', names)).toEqual(['adds 1', 'adds 2']);
    expect(chosen(text, 'adds $n twice', names)).toEqual(['adds 1 twice']);
  });

  test('of a test in a helper finds it in any suite', () => {
    const text = `function shared() { it('works', f); } describe('b', () => { it('works', f); });`;
    expect(chosen(text, 'works', ['a works', 'b works', 'a reworks'])).toEqual(['a works']);
  });

  test('says when it cannot tell two tests apart', () => {
    const text = `it('a', f); it('a', f); it('b', f); describe('c', () => it('b', f))`;
    const flags = patterns(text).map(({ hasNamesake }) => hasNamesake);
    expect(flags).toEqual([true, true, false, false, false]);
  });
});

describe('the project of a test', () => {
  const root = scratchFolder();
  const files = {
    '.git/HEAD': '',
    'package.json': '{ "devDependencies": { "jest": "*" } }',
    'vitest.config.ts': '',
    'packages/own/package.json': '{ "scripts": { "test": "mocha", "old": "jest" } }',
    'packages/shared/package.json': 'not JSON',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }

  test.for([
    ['packages/own/test/a.js', undefined, 'mocha', 'packages/own'],
    ['packages/own/test/a.js', 'jest', 'jest', 'packages/own'],
    ['packages/shared/a.js', undefined, 'vitest', ''],
    ['packages/shared/a.js', 'node:test', 'node:test', 'packages/shared'],
  ] as const)('%s importing %s is run by %s', async ([file, imported, runner, folder]) => {
    const project = await findTestProject(join(root, file), imported);
    expect(project).toEqual({ runner, folder: join(root, folder) });
  });
});

describe("a script's settings", () => {
  test('keep what changes a test, and drop what chooses, watches or reports', () => {
    const script = `tsc && cross-env TZ=UTC NODE_OPTIONS="$NODE_OPTIONS -x" dotenv -e .env.test -- node --experimental-vm-modules node_modules/jest/bin/jest.js src --watch --coverage --config unit.js -t slow`;
    expect(scriptSettings('jest', { test: script }, 'a.js', { NODE_OPTIONS: '-y' })).toEqual({
      variables: { TZ: 'UTC', NODE_OPTIONS: '-y -x' },
      wrapper: ['dotenv', '-e', '.env.test', '--'],
      nodeFlags: ['--experimental-vm-modules'],
      runnerOptions: ['--config=unit.js'],
    });
  });

  test("are Node's flags for node:test", () => {
    const scripts = { test: 'node --import tsx --test --test-reporter dot --env-file=.env t/*.ts' };
    const { nodeFlags } = scriptSettings('node:test', scripts, 'a.ts', {});
    expect(nodeFlags).toEqual(['--import=tsx', '--env-file=.env']);
  });

  test("come from the script for the file's kind", () => {
    const scripts = { 'test:e2e': 'mocha -t 9000', test: 'mocha -t 50', lint: 'echo "open' };
    const options = (file: string) => scriptSettings('mocha', scripts, file, {}).runnerOptions;
    expect(options('test/app.e2e-spec.ts')).toEqual(['-t', '9000']);
    expect(options('test/app.spec.ts')).toEqual(['-t', '50']);
  });

  test.each([
    [{ test: 'npm run test:e2e && npm run quick', quick: 'DB=near jest', slow: 'jest' }, 'near'],
    [{ 'test:ci': 'DB=ci jest', 'test:unit': 'DB=near jest' }, 'near'],
    [{ check: 'DB=near jest' }, 'near'],
    [{ one: 'DB=one jest', two: 'DB=two jest' }, undefined],
    [{}, undefined],
  ])('never come from a script for other tests: %j', (scripts, database) => {
    const all = { 'test:e2e': 'DB=staging jest', ...scripts };
    expect(scriptSettings('jest', all, 'src/price.test.js', {}).variables.DB).toBe(database);
  });
});
