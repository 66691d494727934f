// What the server gives the editor to paint for a comparison.
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { writeRun } from '../../src/formats/run-file/write-run';
import { APP, MENDED_APP, writeAppFolder } from '../support/app-folder';
import { scratchFolder } from '../support/cli';
import { drawnProfile } from '../support/drawn-profile';
import { LanguageServer } from '../support/language-server';

const folder = scratchFolder();
beforeAll(async () => void (await writeAppFolder(folder)));

async function compareApps() {
  const server = await LanguageServer.start(folder);
  const comparison = await server.compare(['before.heatline'], ['later.heatline']);
  return { server, comparison };
}

it('has the difference beside each line, and the change in the lens', async () => {
  const { server } = await compareApps();
  const app = await server.open('app.js', MENDED_APP);
  expect(await app.heat()).toEqual({ 3: '−750ms', 4: '+600ms' });
  expect(await app.lenses()).toEqual(['1,500 ms → 1,350 ms (−10%) · faster?']);
});

it('gives a difference that is too small to print no sign, and reads bytes as more', async () => {
  const files = { [join(folder, 'app.js')]: APP };
  const save = async (name: string, scale: number, unit: 'ms' | 'bytes') => {
    const profile = drawnProfile(`${unit === 'bytes' ? 20_000 : 1000} hot#1:2\n1 hot#1:3`, {
      files,
      run: { collector: 'precise' },
    });
    const [{ metrics, tracks }] = profile.measurements;
    tracks[0].samples.values[0]!.fill(scale);
    if (unit === 'bytes') {
      metrics[0] = { name: 'allocated', unit, addsUp: 'sampled', reads: 'memory' };
    }
    await writeRun(profile, join(folder, name));
    return [name];
  };
  const server = await LanguageServer.start(folder);
  await server.compare(await save('a', 1, 'ms'), await save('b', 1.3, 'ms'));
  const app = await server.open('app.js');
  expect(await app.heat()).toEqual({ 2: '+300ms', 3: '<1ms' });
  await server.compare(await save('c', 1, 'bytes'), await save('d', 2, 'bytes'));
  expect(await app.lenses()).toEqual([expect.stringMatching(/ · more$/)]);
});

it('offers no source diff for profiles whose text may not be the one that ran', async () => {
  const profile = drawnProfile('10 hot#1:2', { files: { [join(folder, 'app.js')]: APP } });
  await writeRun(profile, join(folder, 'imported'));
  const server = await LanguageServer.start(folder);
  const comparison = await server.compare(['imported'], ['later.heatline']);
  const request = { comparison, name: 'scriptPairs', options: {}, query: {} } as const;
  expect(await server.request('comparisonView', request)).toEqual([]);
});

it("has each side's own time, and not its share, in the source diff", async () => {
  const { server, comparison } = await compareApps();
  const file = join(folder, 'app.js');
  const base = await server.openStored({ run: comparison.base[0], file });
  const head = await server.openStored({ run: comparison.head[0], file });
  expect(await base.heat()).toEqual({ 2: '1.2s', 3: '300ms' });
  expect(await head.heat()).toEqual({ 3: '450ms', 4: '900ms' });
});
