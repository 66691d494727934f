// Real recordings of `shop.ts` and `shop.js`, moved to /srv/shop: by Deno 2.9.6 and by Bun 1.5.0 and
// 1.3.2 with `--cpu-prof`, and by @pyroscope/nodejs 0.6.4. The program sets its own times.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { ownerOfScript } from '../../../src/model/categories';
import { heatline, ROOT, scratchFolder } from '../../support/cli';
import { callFrame, changedProfile, fileOf, leafName, milliseconds, read, sums } from './support';

const FIXTURES = join(ROOT, 'test', 'fixtures', 'other-producers');
const WORKSPACE = join(ROOT, 'test', 'workloads', 'shop');

/** A DENO_DIR with what Deno made of `shop.ts`. */
function denoFolder(change = (text: string) => text) {
  const folder = scratchFolder();
  const cache = join(folder, 'gen', 'file', 'srv', 'shop');
  mkdirSync(cache, { recursive: true });
  fileOf(
    change(readFileSync(join(FIXTURES, 'deno-cached.txt'), 'utf8')),
    join(cache, 'shop.ts.js'),
  );
  return folder;
}

async function report(file: string, view: string, DENO_DIR = scratchFolder()) {
  const args = ['report', join(FIXTURES, file), '--view', view, '--json'];
  const { stdout } = await heatline(args, { cwd: WORKSPACE, env: { DENO_DIR } });
  const { rows, warnings } = JSON.parse(stdout) as { rows: Row[]; warnings: string[] };
  return { rows, own: rows.filter(({ file }) => /shop\.[jt]s$/.test(file)), warnings };
}

type Row = Record<'name' | 'file' | 'category', string> &
  Record<'line' | 'selfMs' | 'totalMs', number>;

const about = (ms: number, margin = 0.2) =>
  expect.toSatisfy((value) => Math.abs(value - ms) < margin * ms);

test.concurrent.each([
  ['deno-ts.cpuprofile.gz', 11],
  ['deno-js.cpuprofile.gz', 6],
  ['deno-built.cpuprofile.gz', 11],
  ['bun-ts.cpuprofile.gz', 11],
  ['bun-js.cpuprofile.gz', 6],
  ['bun-1.3-ts.cpuprofile.gz', null],
  ['pyroscope.pb.gz', 6],
  ['pyroscope-stripped.pb.gz', 6],
])('%s gives the times that the program set, and only its code is own', async (file, line) => {
  const { rows, own, warnings } = await report(file, 'functions');
  const named = (name: string) => own.filter((row) => row.name === name);
  expect(named('hash')).toMatchObject([{ line, totalMs: about(400) }]);
  // Its 200 ms include garbage collection, which is not under it.
  expect(named('sort')).toMatchObject([{ totalMs: about(160, 0.35) }]);
  expect(named('block')).toMatchObject([{ totalMs: about(430) }]);
  expect(Math.max(...rows.map(({ selfMs }) => selfMs))).toEqual(about(400));
  expect(rows.filter(({ category }) => category === 'own')).toEqual(own);
  expect(rows.find(({ name }) => name === 'baseSortBy')?.category).toBe('dependency');
  expect(warnings.join()).not.toMatch(/edited|No samples/);
});

describe.concurrent('lines', () => {
  test("of Deno's JavaScript are as it gives them", async () => {
    const { own } = await report('deno-js.cpuprofile.gz', 'lines');
    expect(own[0]).toMatchObject({ line: 11, selfMs: about(400) });
  });

  test.skipIf(process.platform === 'win32')(
    "of Deno's TypeScript come through the compiled code in its cache",
    async () => {
      const { own, warnings } = await report('deno-ts.cpuprofile.gz', 'lines', denoFolder());
      expect(own[0]).toMatchObject({ line: 17, selfMs: about(400) });
      expect(warnings.join()).not.toContain('Deno');
    },
  );

  const shifted = (text: string) =>
    text.replace(/(?<=base64,).*/, (base64) => {
      const map = JSON.parse(Buffer.from(base64, 'base64').toString());
      // Mappings count from the one before, so a first that leads one line down moves them all.
      const mappings = `AACA,${map.mappings}`;
      return Buffer.from(JSON.stringify({ ...map, mappings })).toString('base64');
    });

  test.each([
    ['no cache', 'deno-ts', scratchFolder],
    ['the cache of a later edit', 'deno-ts', () => denoFolder(shifted)],
    ['a damaged cache', 'deno-ts', () => denoFolder((text) => text.slice(0, -900))],
    ['a cache, if a build ran', 'deno-built', denoFolder],
  ])("of Deno's TypeScript are not guessed with %s", async (_, name, folder) => {
    const { own, warnings } = await report(`${name}.cpuprofile.gz`, 'lines', folder());
    expect(own.filter(({ selfMs }) => selfMs > 0)).toEqual([]);
    expect(warnings.join()).toContain('Deno gives the lines of compiled code, and that of shop.ts');
  });

  test.each([
    ['bun-js.cpuprofile.gz', 'Bun puts samples on the line of an earlier call'],
    ['pyroscope.pb.gz', "Pyroscope's agent records none"],
  ])('are not shown for %s, which says why', async (file, reason) => {
    const { rows, warnings } = await report(file, 'lines');
    expect(rows).toEqual([]);
    expect(warnings.join()).toContain(reason);
  });
});

test("Pyroscope's idle samples and garbage collection are known as such", async () => {
  const profile = await readProfile([join(FIXTURES, 'pyroscope-stripped.pb.gz')]);
  expect(sums(profile, leafName)).toMatchObject({ '(idle)': 116 });
  expect(profile.functions.name).toContain('(garbage collector)');
});

test('the short waits of a Bun server are not its work', async () => {
  const profile = await read(
    changedProfile((server) => {
      server.nodes[1].callFrame = callFrame('(module)', 0, 'bun:main');
      server.timeDeltas = server.timeDeltas.map((_, row) => (row % 10 === 0 ? 1000 : 20_000));
      server.endTime = server.timeDeltas.reduce((time, delta) => time + delta, 1e6 + 1000);
    }),
  );
  expect(milliseconds(profile, leafName).b).toBeCloseTo(60);
});

test("a log of Node 8 has its names without quotes, and knows Node's scripts", async () => {
  const { functions, scripts } = await read(`v8-version,6,0,287,53,0
code-creation,LazyCompile,0,500,0x1000,256,"say ""hi"" /srv/shop.js:3:15",0x9000,~
code-creation,LazyCompile,0,500,0x2000,256,"readFileSync fs.js:9:1",0x9100,~
tick,0x1010,1000,0,0x0,0
tick,0x2010,2000,0,0x0,0
`);
  expect(functions.name).toEqual(['say "hi"', 'readFileSync']);
  expect(scripts.map(({ url }) => url)).toEqual(['/srv/shop.js', 'node:fs']);
});

test.each([
  ['ext:core/01_core.js', 'node', null],
  ['bun:main', 'node', null],
  ['internal:streams/duplex', 'node', null],
  ['/home/a/.cache/deno/npm/npm.example/lodash/4.17.21/fp/map.js', 'dependency', 'lodash'],
  ['C:\\deno\\npm\\npm.example\\@acme\\ui\\1.0.0-rc.1\\a.js', 'dependency', '@acme/ui'],
  ['/deno-dir/npm/localhost_4873/repo/npm/zod/4.1.0/index.js', 'dependency', 'zod'],
  ['/home/a/.bun/install/cache/@acme/ui@1.2.3@@@1/a.js', 'dependency', '@acme/ui'],
  ['/home/a/.bun/install/cache/zod@4.1.0@@npm.example@@@1/a.js', 'dependency', 'zod'],
  ['https://jsr.example/@std/path/1.0.8/join.ts', 'dependency', '@std/path'],
  ['https://modules.example/x/oak@v12.6.1/mod.ts', 'dependency', 'oak'],
  ['/app/node_modules/.pnpm/a@1.0.0/node_modules/@b/c/d.js', 'dependency', '@b/c'],
  ['/home/a/npm/my-tool/1.0.0/main.js', 'own', null],
  ['http://localhost:5173/src/main.ts', 'own', null],
])('%s is %s', (url, category, name) => {
  expect(ownerOfScript({ url })).toEqual({ category, package: name });
});

test.each([
  [1, false],
  [60, true],
])('a changed dependency with %i of 90 samples is named: %s', async (samples, isNamed) => {
  const folder = join(scratchFolder(), 'node_modules', 'lib');
  mkdirSync(folder, { recursive: true });
  const profile = changedProfile((changed) => {
    changed.nodes[2].callFrame = callFrame('b', 9, fileOf('// Gone.\n', join(folder, 'lib.js')));
    changed.samples = changed.samples.map((_, row) => (row < samples ? 3 : 2));
  });
  const { stdout } = await heatline(['report', fileOf(profile), '--json']);
  expect(stdout.includes('The text of lib.js is not what ran')).toBe(isNamed);
});
