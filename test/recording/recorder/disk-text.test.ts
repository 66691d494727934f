// Whether real profiles vouch for the files on the disk. Each doubt costs a glance of the debugger.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fitsFunctions, showsLoaderHooks } from '../../../src/record/session/scripts/disk-text';
import { ROOT } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { launch, project } from './support';

const SHAPES = `
  const spin = () => work('spin', 8);
  class Base { field = spin(); static shared = spin(); static { spin(); } get size() { return spin(); } }
  class Derived extends Base { #hidden() { spin(); } *items() { this.#hidden(); } }
  const bare = x => spin(), later = async x => spin(), both = async (x, y) => spin();
  const object = { async method() { spin(); }, ['com' + 'puted']() { spin(); } };
  const derived = new Derived();
  [derived.size, ...derived.items(), bare(), later(), both(), object.method(), object.computed()];`;

async function profileOf(node: string, files: Record<string, string>, args: string[]) {
  const cwd = project(files);
  const flags = ['--cpu-prof', '--cpu-prof-name=profile.json', '--cpu-prof-interval=200'];
  const { status, stderr } = await launch([node, ...flags, ...args], { cwd }).ended;
  expect(status, stderr).toBe(0);
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  return { profile: JSON.parse(read('profile.json')), read };
}

describe.each(NODES)('on Node $major', ({ path: node }) => {
  test('an ordinary program fits its files, and a shifted text does not', async () => {
    const main = `import './shapes.cjs'; import ${JSON.stringify(join(ROOT, 'node_modules/zod/index.js'))};`;
    const files = { 'main.mjs': main, 'shapes.cjs': SHAPES };
    const { profile, read } = await profileOf(node, files, ['main.mjs']);
    const functions = profile.nodes
      .map(({ callFrame }) => callFrame)
      .filter(({ url }) => url.endsWith('shapes.cjs'));
    expect(functions.length).toBeGreaterThan(10);
    expect(functions.filter((func) => !fitsFunctions(read('shapes.cjs'), [func]))).toEqual([]);
    expect(fitsFunctions(`\n${read('shapes.cjs')}`, functions)).toBe(false);
    expect(showsLoaderHooks(profile)).toBe(false);
  });

  test('hooks for ES modules are noticed', async () => {
    const files = {
      'main.mjs': `
        import { register } from 'node:module';
        register('data:text/javascript,export const load = (url, context, next) => next(url)');
        await import('./other.mjs');`,
      'other.mjs': '',
    };
    const { profile } = await profileOf(node, files, ['main.mjs']);
    expect(showsLoaderHooks(profile)).toBe(true);
  });
});
