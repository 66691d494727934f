// What the server gives the editor to paint for one run.
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { REVEAL_COMMAND } from '../../src/protocol/requests';
import { APP, MARKUP, writeAppFolder } from '../support/app-folder';
import { scratchFolder } from '../support/cli';
import { LanguageServer } from '../support/language-server';

const folder = scratchFolder();
beforeAll(async () => void (await writeAppFolder(folder)));

async function showApp() {
  const server = await LanguageServer.start(folder);
  const run = await server.show('drawn.heatline');
  return { server, run, app: await server.open('app.js') };
}

describe('a run of known figures', () => {
  it('has numbers, lenses, hot lines and badges', async () => {
    const { server, app } = await showApp();
    expect(await app.heat()).toEqual({ 2: '60%', 3: '30%' });
    expect(await app.lenses()).toEqual(['cost 90% (900 samples) · self 90% · total 90%']);
    expect(await server.hotLines()).toEqual([
      '60% app.js:2',
      '30% app.js:3',
      '7.0% deleted.js:2',
      '3.0% cold.js:2',
    ]);
    expect((await server.highlights()).badges).toMatchObject([
      { path: join(folder, 'app.js'), badge: '◕', tooltip: '90% of the run (cost)' },
      { path: join(folder, 'cold.js'), badge: '○' },
    ]);
  });

  it('gives figures, C++ entry points and linked callers in a hover', async () => {
    const { app } = await showApp();
    expect(await app.hover('JSON.stringify')).toMatch(
      /Cost 60%\s+600 samples[^]*Builtin_JsonStringify: JSON\.str/,
    );
    const markdown = await app.hoverMarkdown('JSON.stringify');
    const [, command, query] = /\[main\]\(command:(.*?)\?(.*?)\)/.exec(markdown)!;
    expect(command).toBe(REVEAL_COMMAND);
    expect(JSON.parse(decodeURIComponent(query))).toMatchObject([{ line: 5 }]);
  });

  it('marks a repeated deoptimisation at its expression, in plain words', async () => {
    const { server, app } = await showApp();
    await expect
      .poll(() => app.diagnostics())
      .toMatchObject([
        {
          message: expect.stringMatching(/^V8 threw.*2 times, because an object had another shape/),
          range: { start: { line: 1, character: 15 }, end: { line: 1, character: 29 } },
        },
      ]);
    await server.clear();
    await expect.poll(() => app.diagnostics()).toEqual([]);
  });

  it.each([
    [{ column: 'total' }, { 2: '60%', 3: '30%', 6: '100%' }],
    [{ unit: 'milliseconds' }, { 2: '600ms', 3: '300ms' }],
    [{ unit: 'samples' }, { 2: '600', 3: '300' }],
    [{ visible: false }, {}],
  ] as const)('obeys the setting %o', async (settings, heat) => {
    const { server, app } = await showApp();
    await server.configure(settings);
    expect(await app.heat()).toEqual(heat);
  });

  it('has no lenses if they are turned off', async () => {
    const { server, app } = await showApp();
    await server.configure({ codeLens: false });
    expect(await app.lenses()).toEqual([]);
  });

  it('paints the stored text of a deleted file', async () => {
    const { server, run } = await showApp();
    const file = join(folder, 'deleted.js');
    const { hotLines } = await server.highlights();
    expect(await server.request('locate', hotLines[2])).toEqual({ kind: 'stored', file, line: 1 });
    const stored = await server.openStored({ run, file });
    expect(stored.text).toContain('kept');
    expect(await stored.heat()).toEqual({ 2: '7.0%' });
  });
});

describe('an edit', () => {
  it('moves heat, lenses and the way to a hot line', async () => {
    const { server, app } = await showApp();
    await app.insertBefore('function hot', 'function added() {\n  return 0;\n}\n');
    expect(await app.heat()).toEqual({ 5: '60%', 6: '30%' });
    expect(await app.lensCommands()).toMatchObject([
      { line: 4, title: expect.stringMatching(/^cost 90%/) },
    ]);
    const [hottest] = (await server.highlights()).hotLines;
    expect(await server.request('locate', hottest)).toMatchObject({ kind: 'file', line: 4 });
  });

  it('makes its own line stale, until it is undone', async () => {
    const { app } = await showApp();
    await app.insertBefore('function hot', '\n\n');
    await app.replace('(rows);', '(rows);;');
    expect(await app.heat()).toEqual({ 4: '60%?', 5: '30%' });
    expect(await app.hover('JSON.stringify')).toMatch(/^Stale\./);
    await app.replace(';;', ';');
    expect(await app.heat()).toEqual({ 4: '60%', 5: '30%' });
    await app.replace(app.text, APP);
    expect(await app.heat()).toEqual({ 2: '60%', 3: '30%' });
  });
});

describe('a path that could be one of two files', () => {
  it('is painted on neither until one is chosen', async () => {
    const server = await LanguageServer.start(folder);
    await server.show('container.cpuprofile');
    const [api, web] = [await server.open('api/worker.js'), await server.open('web/worker.js')];
    const { marks, mightBe } = (await web.paint())!;
    expect(marks).toEqual([]);
    expect(await server.request('locate', mightBe!)).toMatchObject({ kind: 'ambiguous' });

    const chosen = join(folder, 'web', 'worker.js');
    const { recorded, local } = await server.request('sourceRoot', { file: mightBe!.file, chosen });
    await server.configure({ sourceRoots: { [recorded]: local } });
    expect(await web.heat()).toEqual({ 2: '100%' });
    expect(await api.heat()).toEqual({});
  });

  it('keeps its names as text', async () => {
    const server = await LanguageServer.start(folder, { sourceRoots: { '/srv': 'web' } });
    await server.show('container.cpuprofile');
    const worker = await server.open('web/worker.js');
    expect(await worker.lenses()).toEqual([expect.stringContaining(MARKUP.replace('$', '\\$'))]);
    expect(await worker.hover('JSON.stringify')).toContain(MARKUP);
    expect(await worker.hoverMarkdown('JSON.stringify')).not.toMatch(/<b>|\[x\]/);
  });
});
