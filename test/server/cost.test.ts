// Cost and blocks, as the server gives them to the editor.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { record, scratchFolder } from '../support/cli';
import { writeCostFolder, ZOD } from '../support/cost-folder';
import { LanguageServer } from '../support/language-server';
import { folderWith } from '../unit/sources/support';

const folder = scratchFolder();
beforeAll(async () => void (await writeCostFolder(folder)));

async function show(run: string, file: string) {
  const server = await LanguageServer.start(folder);
  await server.show(run);
  return { server, document: await server.open(file) };
}

describe('where every caller has a line', () => {
  it('paints cost, and says where it went', async () => {
    const { server, document } = await show('exact.heatline', 'api.js');
    expect(await document.heat()).toEqual({ 2: '19%', 6: '61%' });
    expect(await document.lenses()).toContain('cost 19% (190 samples) · self 2.0% · total 19%');
    expect(await document.hover('schema.parse')).toContain('Cost 19%: zod 17%, this line 2.0%');
    expect((await server.highlights()).badges[0].tooltip).toBe('80% of the run (cost)');
  });

  it('has hot lines and other parts that add up to the run', async () => {
    const { server } = await show('exact.heatline', 'api.js');
    const { balance } = await server.highlights();
    expect(balance).toMatchObject({ onLines: '80.0%', elsewhere: '20.0%' });
    expect(await server.hotLines()).toEqual(['61% api.js:6', '19% api.js:2']);
    expect(await server.elsewhere()).toEqual(['15% zod', '5.0% garbage collection']);
  });

  it('has self and total too', async () => {
    const { server, document } = await show('exact.heatline', 'api.js');
    await server.configure({ column: 'self' });
    expect(await document.heat()).toEqual({ 2: '2.0%', 6: '61%' });
    expect(await server.hotLines()).toEqual(['61% api.js:6', '2.0% api.js:2']);
    await server.configure({ column: 'total' });
    expect(await document.heat()).toEqual({ 2: '19%', 6: '61%', 7: '19%' });
  });

  it('gives a module no total that lacks what it imports', async () => {
    const own = folderWith({
      'main.mjs': "import 'slow';\n",
      'node_modules/slow/index.js': 'for (const end = Date.now() + 150; Date.now() < end; );',
    });
    cpSync(await record([process.execPath, 'main.mjs'], [], { cwd: own }), join(own, 'a.heatline'));
    const server = await LanguageServer.start(own);
    await server.show('a.heatline');
    const [lens] = await (await server.open('main.mjs')).lenses();
    expect(lens).toMatch(/^cost \d+%.* · self/);
    expect(lens).not.toContain('total');
  });

  it('keeps self in a dependency', async () => {
    const { document } = await show('exact.heatline', ZOD);
    expect(await document.heat()).toEqual({ 2: '32%' });
    expect((await document.paint())?.column).toBe('self');
  });
});

describe('where callers have no lines', () => {
  it('marks what is inferred', async () => {
    const { server, document } = await show('chosen.heatline', 'api.js');
    expect(await document.heat()).toEqual({ 2: '~60%' });
    expect(await server.hotLines()).toEqual(['~60% api.js:2']);
    expect(await server.elsewhere()).toEqual(['40% handle: calls, line unknown']);
    expect(await document.hover('schema.parse')).toMatch(/Cost ~60%: zod 60%[^]*is inferred/);
  });

  it('has the exact cost in the lens, and offers a precise run', async () => {
    const { document } = await show('chosen.heatline', 'api.js');
    expect((await document.lenses()).slice(-2)).toEqual([
      'cost 40% (400 samples) · 40% on no line',
      'Profile precisely',
    ]);
    expect(await document.hover('function handle')).toMatch(
      /precise collector can place it[^]*Profile again precisely/,
    );
  });

  it('offers no precise run where none can be made', async () => {
    const { document } = await show('fallen.heatline', 'api.js');
    expect((await document.lenses()).at(-1)).toMatch(/on no line$/);
    expect(await document.hover('function handle')).not.toContain('Profile again');
  });
});

describe('where only the statement is known', () => {
  const REST = { 5: '⋮', 6: '⋮', 7: '⋮' };

  it('marks all its lines as one block', async () => {
    const { server, document } = await show('statement.heatline', 'statement.ts');
    expect(await document.heat()).toMatchObject({ 4: expect.stringMatching(/^~?\d\d%$/), ...REST });
    expect(await document.hover('.sort()')).toContain('its 4 lines have one figure');
    expect(await server.hotLines()).toContainEqual(expect.stringMatching(/% statement.ts:4–7$/));
  });

  it('keeps the block whole through an edit', async () => {
    const { document } = await show('statement.heatline', 'statement.ts');
    await document.insertBefore('.sort()', '.reverse()\n    ');
    const stale = expect.stringMatching(/%\?$/);
    expect(await document.heat()).toMatchObject({ 4: stale, ...REST, 8: '⋮' });
  });

  it('compares the block as one', async () => {
    const server = await LanguageServer.start(folder);
    await server.compare(['statement.heatline'], ['again.heatline']);
    const document = await server.open('statement.ts');
    expect(await document.heat()).toMatchObject({ 4: '0ms', ...REST });
  });
});
