import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { generateProfile } from '../../../scripts/bench/generate-profile';
import { withContent } from '../../../src/formats/io/file-content';
import { LIMITS } from '../../../src/formats/limits';
import { readProfile } from '../../../src/formats/read-profile';
import { writeRun } from '../../../src/formats/run-file/write-run';
import { fullProfile } from './full-profile';
import { cleanProfile, fileOf, headProfile, newPath, read, sampleTotal } from './support';

describe('limits', () => {
  const usual = { ...LIMITS };
  afterEach(() => void Object.assign(LIMITS, usual));

  test('a file that is too large is refused unread', async () => {
    const path = fileOf('{');
    truncateSync(path, LIMITS.fileBytes + 1);
    await expect(readProfile([path])).rejects.toThrow(/larger than 4096 MiB/);
  });

  test('a zip bomb is refused long before it is unzipped', async () => {
    const member = gzipSync(Buffer.alloc(2 ** 22, ' '));
    LIMITS.bytesAtAnyZipRatio = 2 ** 24;
    const bomb = Buffer.concat([gzipSync('[{'), ...Array(2000).fill(member)]);
    await expect(read(bomb)).rejects.toThrow(/200 times its size/);
  });

  test('a reader is not given the content of a zip bomb', async () => {
    const member = gzipSync(Buffer.alloc(2 ** 22, ' '));
    const bomb = fileOf(Buffer.concat(Array(100).fill(member)));
    let given = 0;
    const reading = withContent(bomb, { onRead() {}, onCutOffZip() {} }, async ({ chunks }) => {
      for await (const chunk of chunks) {
        given += chunk.length;
      }
    });
    await expect(reading).rejects.toThrow(/200 times its size/);
    expect(given).toBeLessThan(2 ** 26);
  });

  test('content that only comes near the limits opens whole', async () => {
    const padding = ' '.repeat(80 * 2 ** 20);
    const zipped = gzipSync(JSON.stringify(cleanProfile()) + padding.slice(0, 35 * 2 ** 20));
    expect(sampleTotal(await read(zipped))).toBe(90);
    const [path, profile] = [newPath(), fullProfile()];
    profile.scripts[0].text = padding;
    await writeRun(profile, path);
    expect((await readProfile([path])).scripts[0].text?.length).toBe(padding.length);
  });

  test('a run whose size rules it out is refused after its first bytes', async () => {
    const path = fileOf('heatline-run 1\n');
    truncateSync(path, LIMITS.runBytes + 1);
    let reached = 0;
    const onProgress = (_: string, fraction = 0) => (reached = fraction);
    await expect(readProfile([path], { onProgress })).rejects.toThrow(/larger than 2048 MiB/);
    expect(reached).toBeLessThan(0.01);
  });

  test('gzip within gzip has an end', async () => {
    const layers = [1, 2, 3, 4].reduce((bytes) => gzipSync(bytes), Buffer.from('{}'));
    await expect(read(layers)).rejects.toThrow(/zipped more than 3 times/);
  });

  test('nesting has an end', async () => {
    await expect(read(`{"x":${'['.repeat(1_000_002)}`)).rejects.toThrow(/1,000,000 levels/);
  });

  test.each([
    ['unzippedBytes', 100, gzipSync(JSON.stringify(cleanProfile())), /unzips to more than/],
    ['jsonDepth', 3, headProfile(), /more than 3 levels/],
    ['pprofEntries', 4, Buffer.from('1200'.repeat(9), 'hex'), /million entries/],
    ['samples', 50, cleanProfile(), /million samples/],
    ['jsonValueBytes', 2 ** 20, { note: 'x'.repeat(2 ** 21) }, /single value of more than 1 MiB/],
  ] as const)('%s is enforced', async (limit, value, content, message) => {
    LIMITS[limit] = value;
    await expect(read(content)).rejects.toThrow(message);
  });

  test("a run's blocks unpack only so far", async () => {
    const [path, profile] = [newPath(), fullProfile()];
    profile.scripts[0].text = ' '.repeat(2 ** 21);
    await writeRun(profile, path);
    LIMITS.runBytes = 2 ** 20;
    await expect(readProfile([path])).rejects.toThrow(/unpacks to more than 1 MiB/);
  });
});

describe.each(['plain', 'zipped'] as const)('a large %s file', (form) => {
  const path = newPath();
  beforeAll(() => {
    generateProfile(path, { nodes: 10_000, samples: 200_000 });
    if (form === 'zipped') {
      fileOf(gzipSync(readFileSync(path), { level: 0 }), path);
    }
  });

  test('reports its progress', async () => {
    const fractions: number[] = [];
    const onProgress = (_: string, fraction?: number) => fractions.push(fraction!);
    expect(sampleTotal(await readProfile([path], { onProgress }))).toBe(200_000);
    expect(fractions.length).toBeGreaterThan(3);
    expect(fractions).toEqual(fractions.toSorted());
    expect(fractions.at(-1)).toBe(1);
  });

  test('can be cancelled in the middle, and is then closed', async () => {
    const openFiles = () =>
      process.platform === 'linux' ? readdirSync('/proc/self/fd').length : 0;
    const before = openFiles();
    const controller = new AbortController();
    let reached = 0;
    const onProgress = (_: string, fraction = 0) => {
      reached = fraction;
      if (fraction > 0.3) {
        controller.abort();
      }
    };
    const reading = readProfile([path], { signal: controller.signal, onProgress });
    await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
    expect(reached).toBeLessThan(0.6);
    expect(openFiles()).toBe(before);
  });
});
