import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { captureSources } from '../../../src/sources/capture/capture-sources';
import { folderWith, positionOf, profileOf, resolve, samplesOf } from './support';

/** A function whose body is on line 21. */
const callee = (header: string, after = '') =>
  `${'\n'.repeat(19)}${header} {\n  return x * x;\n}\n${after}`;

function ticksIn(folder: string, main: string, lines: number[]) {
  const start = positionOf(main, '(n) {');
  return lines.map((line) => [{ url: join(folder, 'main.js'), name: 'run', start, at: [line] }]);
}

async function place(files: Record<string, string>, ...lines: number[]) {
  const folder = folderWith(files);
  return samplesOf(await resolve(profileOf(ticksIn(folder, files['main.js'], lines)), folder));
}

const caller = (head: string, call: string) => `${head}\nfunction run(n) {\n  return ${call};\n}\n`;

describe('a tick outside its function', () => {
  it.each([
    ["const { sq } = require('./a');", 'sq(n)', 'exports.sq = function sq(x)', ''],
    ["const { sq: f } = require('./a.js');", 'f(n)', 'function sq(x)', 'exports.sq = sq;'],
    ["const a = require('./a');", '(0, a.sq)(n)', 'function sq(x)', 'exports.sq = sq;'],
    ["const f = require('./a');", 'f(n)', 'function sq(x)', 'module.exports = sq;'],
    ["import { sq as f } from './a.js';", 'n.map(f)', 'export const sq = (x) =>', ''],
    ["import f from './a.js';", 'f.call(null, n)', 'export default function sq(x)', ''],
    ["import { sq } from './lib';", 'sq(n)', 'export function sq(x)', ''],
    ["import { A } from './a.js';", 'new A().sq(n)', 'export class A { sq(x)', '}'],
  ])('moves to a callee that was never sampled, after %s', async (head, call, header, after) => {
    const files = {
      'main.js': caller(head, call),
      'a.js': callee(header, after),
      'lib/index.js': "export * from '../a.js';",
    };
    expect(await place(files, 21, 3)).toEqual(['run > sq a.js:21', 'run main.js:3']);
  });

  it('moves through the function in between', async () => {
    const a = callee('function sq(x)', 'exports.twice = (x) => 2 * sq(x);');
    const files = { 'main.js': caller("const a = require('./a');", 'a.twice(n)'), 'a.js': a };
    expect(await place(files, 21)).toEqual(['run > exports.twice > sq a.js:21']);
  });

  it('moves to a callee that was only seen, such as an argument', async () => {
    const [main, a] = [caller('', 'n()'), callee('function sq(x)')];
    const folder = folderWith({ 'main.js': main, 'a.js': a });
    const [[tick]] = ticksIn(folder, main, [21]);
    const seen = { url: join(folder, 'a.js'), name: 'sq', start: [20, 12] };
    const resolved = await resolve(profileOf([[tick], [{ ...tick, at: [] }, seen]]));
    expect(samplesOf(resolved)[0]).toBe('run > sq a.js:21');
    expect(resolved.functions.name).toEqual(['run', 'sq']);
  });

  it('is not given to a function that is never called', async () => {
    const main = `function run(n) { return n(); }${callee('function sq(x)')}`;
    expect(await place({ 'main.js': main }, 21)).toEqual(['run main.js:InlinedCode']);
  });

  it('moves to a callee that shares the line with its own callback', async () => {
    const main = caller("const { find } = require('./a');", 'find(n)');
    const a = `${'\n'.repeat(19)}exports.find = function find(x) {\n  return x.find((y) => y > 1);\n}`;
    expect(await place({ 'main.js': main, 'a.js': a }, 21)).toEqual(['run > find a.js:21']);
  });

  it('has no line if two callees have that line', async () => {
    const main = caller("const a = require('./a'), b = require('./b');", 'a(n) + b(n)');
    const sq = callee('module.exports = (x) =>');
    expect(await place({ 'main.js': main, 'a.js': sq, 'b.js': sq }, 21)).toEqual([
      'run main.js:InlinedCode',
    ]);
  });

  it('is placed from what the run holds, when the files are gone', async () => {
    const main = caller("const { sq } = require('./a');", 'sq(n)');
    const folder = folderWith({ 'a.js': callee('exports.sq = function sq(x)') });
    const texts = { [join(folder, 'main.js')]: main, [join(folder, 'other.js')]: 'secret' };
    const captured = await captureSources(profileOf(ticksIn(folder, main, [21]), { texts }));
    rmSync(join(folder, 'a.js'));
    expect(samplesOf(await resolve(captured))).toEqual(['run > sq a.js:21']);
    expect(captured.scripts.map(({ text }) => text)).not.toContain('secret');
  });

  it('is known without any source if it is above the function', async () => {
    const ticks = [4, 12].map((line) => [
      { url: '/no/a.js', name: 'f', start: [10, 1], at: [line] },
    ]);
    const profile = profileOf(ticks);
    const resolved = await resolve(profile);
    expect(samplesOf(resolved)).toEqual(['f a.js:InlinedCode', 'f a.js:12']);
    expect(profile.frames.line[0]).toBe(4);
    expect(resolved.stacks).toBe(profile.stacks);
    expect(resolved.measurements).toBe(profile.measurements);
  });
});

it("takes Node's wait for its loader's thread for idle time, but not the program's", async () => {
  const text = 'function run(n) {\n  AtomicsWait(n, 0, 0);\n  return n;\n}';
  const start = positionOf(text, '(n) {');
  const urls = ['node:hooks', '/app/a.js'];
  const ticks = urls.flatMap((url) =>
    [2, 3].map((line) => [{ url, name: 'run', start, at: [line] }]),
  );
  const texts = Object.fromEntries(urls.map((url) => [url, text]));
  const isIdle = samplesOf(await resolve(profileOf(ticks, { texts }))).map((sample) =>
    sample.includes('(idle)'),
  );
  expect(isIdle).toEqual([true, false, false, false]);
});

describe('a tick inside its function', () => {
  const main = `function run(n) {
    /* A comment
       on two lines. */

    for (const rows of n) {
      rows.forEach((row) => {
        total += row;
      });
    }
  }`;

  it('leaves comments, empty lines and inner functions', async () => {
    expect(await place({ 'main.js': main }, 2, 3, 4, 6, 7)).toEqual([
      ...Array(3).fill('run main.js:InlinedCode'),
      'run main.js:6',
      'run > rows.forEach callback main.js:7',
    ]);
  });

  it('has no line if a callee that is known to be inlined has that line too', async () => {
    const files = {
      'main.js': caller("const f = require('./a');", 'f(n)'),
      'a.js': 'module.exports = function f(x) {\n  x++;\n  x++;\n  x++;\n  return x;\n};',
    };
    expect(await place(files, 3, 5)).toEqual(['run main.js:InlinedCode', 'run > f a.js:5']);
  });

  it.each([
    ['v22.1.0', '1'],
    ['v24.1.0', 'NoPositionTable'],
    ['v26.1.0', '1'],
    [undefined, 'NoPositionTable'],
  ])('on the first line, under Node %s, gives %s', async (nodeVersion, expected) => {
    const folder = folderWith({ 'main.js': main });
    const profile = profileOf(ticksIn(folder, main, [1]), { run: { nodeVersion } });
    expect(samplesOf(await resolve(profile))).toEqual([`run main.js:${expected}`]);
  });

  it('is on the line that an editor shows, below a line separator in a text', async () => {
    const text = "const s = '\u2028';\nfunction run(n) {\n  return n;\n}";
    const tick = { url: '/a.js', name: 'run', start: [3, 13], at: [4] };
    const resolved = await resolve(profileOf([[tick]], { texts: { '/a.js': text } }));
    expect(samplesOf(resolved)).toEqual(['run a.js:3']);
  });
});
