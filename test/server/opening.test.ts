// How the server opens runs, and what it does when that goes wrong.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver';
import { generateProfile } from '../../scripts/bench/generate-profile';
import { writeAppFolder } from '../support/app-folder';
import { scratchFolder } from '../support/cli';
import { LanguageServer } from '../support/language-server';

const folder = scratchFolder();
beforeAll(async () => void (await writeAppFolder(folder)));

it('stops reading when it is cancelled, and reads the run whole when asked again', async () => {
  generateProfile(join(folder, 'large.cpuprofile'), { nodes: 20_000, samples: 50_000 });
  const server = await LanguageServer.start(folder);
  const run = server.runOf('large.cpuprofile');
  const cancellation = new CancellationTokenSource();
  const opening = server.request('open', run, cancellation.token);
  cancellation.cancel();
  await expect(opening).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });

  await server.show('large.cpuprofile');
  expect(await server.hotLines()).not.toEqual([]);
  expect(server.progress.at(-1)?.run).toEqual(run);
});

it('says why a file or a filter is refused, and keeps what it showed', async () => {
  writeFileSync(join(folder, 'empty.heatline'), '');
  const server = await LanguageServer.start(folder);
  await server.show('drawn.heatline');
  await expect(server.show('empty.heatline')).rejects.toThrow(/is empty/);
  await expect(server.show('before.heatline', { filter: 'slef > 1' })).rejects.toThrow(/"slef"/);
  expect(await (await server.open('app.js')).heat()).toEqual({ 2: '60%', 3: '30%' });
});

it('reads a run again once its file has been written anew', async () => {
  const server = await LanguageServer.start(folder);
  const app = await server.open('app.js');
  cpSync(join(folder, 'drawn.heatline'), join(folder, 'rewritten.heatline'));
  await server.show('rewritten.heatline');
  cpSync(join(folder, 'before.heatline'), join(folder, 'rewritten.heatline'));
  await server.show('rewritten.heatline');
  expect(await app.heat()).toEqual({ 2: '80%', 3: '20%' });
});

it('carries on from the state of a server that was killed', async () => {
  const first = await LanguageServer.start(folder, { unit: 'samples' });
  await first.show('drawn.heatline', { filter: 'self > 50%' });
  const second = await first.restart();
  expect(await (await second.open('app.js')).heat()).toEqual({ 2: '600' });
});
