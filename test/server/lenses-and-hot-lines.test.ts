// What lenses, hovers and Hot Lines say under a filter, after an edit, and when they have nothing.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeRun } from '../../src/formats/run-file/write-run';
import type { Selection } from '../../src/protocol/views';
import { APP, writeAppFolder } from '../support/app-folder';
import { scratchFolder } from '../support/cli';
import { drawnProfile } from '../support/drawn-profile';
import { LanguageServer } from '../support/language-server';

const folder = scratchFolder();
beforeAll(async () => void (await writeAppFolder(folder)));

async function showApp(selection?: Selection) {
  const server = await LanguageServer.start(folder);
  await server.show('drawn.heatline', selection);
  return { server, app: await server.open('app.js') };
}

/** A run of `work.js` in a folder of its own. */
async function showDrawn(text: string, drawing: string) {
  const own = scratchFolder();
  const path = join(own, 'work.js');
  writeFileSync(path, text);
  const run = { collector: 'precise' };
  const profile = drawnProfile(drawing, { files: { [path]: text }, run });
  await writeRun(profile, join(own, 'work.heatline'));
  const server = await LanguageServer.start(own);
  await server.show('work.heatline');
  return { server, path };
}

describe('a lens', () => {
  const NESTED = `function outer(rows) {
  prepare(rows);
  return rows.map(function inner(row) {
    return row.id;
  });
}
`;

  it('leads with the figure of the gutter, and is left out where that is next to nothing', async () => {
    const { server, app } = await showApp();
    expect(await app.lensCommands()).toMatchObject([
      { line: 1, tooltip: expect.stringMatching(/^hot\ncost 90% \(900 samples, 900 ms\)\nself /) },
    ]);
    await server.configure({ column: 'total' });
    expect(await app.lenses()).toEqual([
      'total 90% (900 samples) · cost 90% · self 90%',
      'total 100% (1,000 samples) · cost 0% · self 0%',
    ]);
  });

  it('ends with the name where its line does not say it', async () => {
    const { server, path } = await showDrawn(
      'function one() {}\n',
      '60 one#1:1\n40 (garbage collector)',
    );
    const document = await server.open(path, 'function renamed() {}\n');
    expect(await document.lenses()).toEqual([expect.stringMatching(/^stale · cost 60% .* · one$/)]);
  });

  it.each([
    ['a rewritten line', 'prepare(rows)', 'prepare(rows, 1)', [true, false]],
    ['a deleted line', '  prepare(rows);\n', '', [true, false]],
    ['an added line', '  prepare(rows);\n', '  prepare(rows);\n  check();\n', [true, false]],
    ['an edit in a nested function', 'row.id', 'row.key', [false, true]],
    ['a blank line', '  prepare', '\n  prepare', [false, false]],
    ['code above it', 'function outer', 'start();\nfunction outer', [false, false]],
  ])('says whether it is stale after %s', async (_, oldText, text, stale) => {
    const { server, path } = await showDrawn(NESTED, '60 outer#1:2\n40 outer#1:3 > inner#3:4');
    const document = await server.open(path);
    await document.replace(oldText, text);
    expect((await document.lenses()).map((title) => title.startsWith('stale'))).toEqual(stale);
  });
});

describe('a hover', () => {
  it('is only on the lines that the filter keeps', async () => {
    const { app } = await showApp({ filter: 'self > 50%' });
    expect(await app.hover('JSON.stringify')).toContain('Cost 60%');
    expect(await app.hover('text.length')).toBe('');
  });
});

describe('Hot Lines', () => {
  it('follows inserted, rewritten and deleted lines, and their undoing', async () => {
    const { server, app } = await showApp();
    const ofApp = async () => (await server.highlights()).hotLines.slice(0, 2);
    await app.insertBefore('function hot', '// One.\n// Two.\n');
    await app.replace('JSON.stringify(rows)', 'JSON.stringify(rows, null)');
    expect(await ofApp()).toMatchObject([
      { figure: '60%?', lines: '4', text: 'const text = JSON.stringify(rows, null);' },
      { figure: '30%', lines: '5', text: 'return text.length;' },
    ]);

    await app.replace(app.text, APP.replace('  return text.length;\n', ''));
    const [kept, deleted] = await ofApp();
    expect(kept).toMatchObject({ figure: '60%', lines: '2' });
    expect(deleted).toMatchObject({ figure: '30%?', edit: 'deleted' });
    expect(await server.request('locate', deleted)).toMatchObject({ kind: 'stored', line: 2 });
  });

  it('follows a file that is not open', async () => {
    const { server, path } = await showDrawn(APP, '10 hot#1:2');
    writeFileSync(path, `// New.\n${APP}`);
    expect(await server.hotLines()).toEqual(['100% work.js:3']);
  });

  it.each([
    [{ filter: 'nothing' }, /^No line matches the filter/],
    [{ filter: 'hot', fromMs: 5000 }, /^No line has samples in the selected threads and time/],
  ])('blames the part of %j that leaves it empty', async (selection, message) => {
    const { server } = await showApp(selection);
    expect((await server.highlights()).message).toMatch(message);
  });

  it('does not blame the filter when an edited source has no lines', async () => {
    const own = scratchFolder();
    const url = join(own, 'work.js');
    writeFileSync(url, '// All that ran here is gone.\n');
    const callFrame = { functionName: 'hot', scriptId: '1', url, lineNumber: 4, columnNumber: 12 };
    const nodes = [
      { id: 1, callFrame: { functionName: '(root)', scriptId: '0', url: '' }, children: [2] },
      { id: 2, callFrame, hitCount: 2, positionTicks: [{ line: 6, ticks: 2 }] },
    ];
    const times = { startTime: 0, endTime: 2000, samples: [2, 2], timeDeltas: [0, 1000] };
    writeFileSync(join(own, 'old.cpuprofile'), JSON.stringify({ nodes, ...times }));
    const server = await LanguageServer.start(own);
    await server.show('old.cpuprofile', { filter: 'hot' });
    expect((await server.highlights()).message).toMatch(
      /^No sample of this run has a line.*not the text at hand/,
    );
  });
});
