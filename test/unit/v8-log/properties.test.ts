import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { AddressMap } from '../../../src/formats/v8-log/code/address-map';
import { unescapeText } from '../../../src/formats/v8-log/records/escapes';
import { oneReadAtATime } from '../../../src/formats/recording/one-read-at-a-time';
import { PreciseFolderReader } from '../../../src/formats/recording/precise-folder-reader';
import { InputError } from '../../../src/model/input-error';
import { scratchFolder } from '../../support/cli';
import { code, escape, NODE_24, positions, readChunks, readRecords } from './support';
import { script, stacksOf, tick } from './support';

const seeded = (numRuns: number) => ({ seed: 6, numRuns });
const anyUnit = fc.oneof(
  fc.constantFrom(...'\\,\n\rxun2C\u2028'),
  fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit)),
);

test('any text survives being escaped', () => {
  const survives = (text: string) => unescapeText(Buffer.from(escape(text))) === text;
  fc.assert(fc.property(fc.string({ unit: anyUnit }), survives), seeded(1000));
});

test('an offset becomes the line and column that counting gives', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom(...'a,é☃😀\\'), minLength: 1 }), {
    minLength: 1,
  });
  const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
  const property = fc.asyncProperty(lines, lineEnd, fc.nat(), async (all, end, pick) => {
    const row = pick % all.length;
    const column = pick % all[row].length;
    const offset = [...all.slice(0, row), ''].join(end).length + column;
    const profile = await readRecords([
      NODE_24,
      code(0x1000, 'f /a.js:1:1'),
      script(1, '/a.js', all.join(end)),
      positions(0x1000, 1, 0, `C0O${offset}C200O0,,`),
      tick(1, [0x1000]),
    ]);
    expect(stacksOf(profile)).toEqual([`f /a.js:${row + 1}:${column + 1}`]);
  });
  await fc.assert(property, seeded(200));
});

test('the code map agrees with a search of everything that was placed', () => {
  const placed = fc.array(fc.record({ start: fc.nat(10_000), size: fc.nat(5000) }));
  const property = fc.property(placed, fc.nat(12_000), fc.nat(12), (all, address, time) => {
    const map = new AddressMap();
    all.forEach(({ start, size }, at) => map.place({ kind: 'builtin', name: '', size }, start, at));
    const expected = all.findLastIndex(
      ({ start, size }, at) => at <= time && start <= address && address < start + size,
    );
    expect(map.find(address, time)?.since ?? -1).toBe(expected);
  });
  fc.assert(property, seeded(500));
});

describe('a real log', () => {
  let log: Buffer;
  let stacks: string[];

  beforeAll(async () => {
    const path = join(scratchFolder(), 'v8.log');
    const flags = ['--prof', '--log-source-position', '--log-source-code'];
    const program = 'for (let i = 0; i < 3e5; i++) JSON.parse(`[${i}]`)';
    const toFile = ['--no-logfile-per-isolate', `--logfile=${path}`];
    execFileSync(process.execPath, [...flags, ...toFile, '--eval', program]);
    // Without its libraries, so that `nm` does not run for each of the many readings.
    log = Buffer.from(readFileSync(path, 'latin1').replace(/^shared-library,.*\n/gm, ''), 'latin1');
    stacks = stacksOf(await readChunks([log]));
    expect(stacks.filter((stack) => stack.includes('[eval]:1:')).length).toBeGreaterThan(10);
  });

  const places = () => fc.nat().map((pick) => pick % log.length);
  const pieces = (cuts: number[]) =>
    [0, ...cuts.sort((a, b) => a - b)].map((start, at, all) => log.subarray(start, all[at + 1]));
  const readOrRefuse = (bytes: Buffer) =>
    readChunks([bytes]).catch((error) => {
      expect(error).toBeInstanceOf(InputError);
      return undefined;
    });

  test('reads the same wherever its chunks end', async () => {
    const property = fc.asyncProperty(fc.array(places(), { size: 'large' }), async (cuts) => {
      expect(stacksOf(await readChunks(pieces(cuts)))).toEqual(stacks);
    });
    await fc.assert(property, seeded(10));
  });

  test('reads the same while it grows', async () => {
    const folder = scratchFolder();
    const reader = oneReadAtATime(new PreciseFolderReader(folder, ['time']));
    for (const piece of pieces(fc.sample(places(), seeded(12)))) {
      appendFileSync(join(folder, 'isolate-0x1-42-1000.log'), piece);
      await Promise.all([reader.read(), reader.read()]);
    }
    const profile = await reader.read();
    expect(stacksOf(profile)).toEqual(stacks);
    expect(profile.warnings.join()).not.toMatch(/damaged|cut off/);
  });

  test('cut off anywhere, gives the samples before the cut and says so', async () => {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 20_000 }), async (lost) => {
      const kept = log.subarray(0, log.length - lost);
      const profile = (await readOrRefuse(kept))!;
      const ticks = kept.toString('latin1').match(/^tick,.*\n/gm)!.length;
      const busy = (all: string[]) =>
        all.filter((stack) => !['(idle)', '(not sampled)'].includes(stack));
      const read = busy(stacksOf(profile));
      expect(read.length).toBeGreaterThanOrEqual(ticks - (stacks.length - busy(stacks).length));
      expect(read).toEqual(busy(stacks).slice(0, read.length));
      expect(profile.warnings.join().includes('cut off')).toBe(kept.at(-1) !== 0x0a);
    });
    await fc.assert(property, seeded(20));
  });

  test('with bytes changed, gives a sound profile or one clear error', async () => {
    const byte = fc.constantFrom(...Buffer.from(',\n\\-09fxCOIFS\0é'));
    const changes = fc.array(fc.tuple(places(), byte), { minLength: 500, maxLength: 3000 });
    const property = fc.asyncProperty(changes, async (all) => {
      const damaged = Buffer.from(log);
      all.forEach(([at, value]) => (damaged[at] = value));
      const profile = await readOrRefuse(damaged);
      const { stack = [], values = [[]] } = profile?.measurements[0].tracks[0].samples ?? {};
      expect([...stack].every((row) => row >= 0 && row < profile!.stacks.length)).toBe(true);
      expect([...values[0]!].every((time) => time >= 0 && Number.isFinite(time))).toBe(true);
    });
    await fc.assert(property, seeded(25));
  });
});
