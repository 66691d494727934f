// What the installed extension paints in the editor. `test/server` has the figures and texts.
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { APP, MARKUP, MENDED_APP, writeAppFolder } from '../../support/app-folder';
import { record } from '../../support/cli';
import { workload } from '../../support/native';
import { ReportPage } from '../../support/report-page';
import { lacks } from '../../support/tools';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

const wb = useWorkbench(() => writeAppFolder(FOLDER));
const heat = (file = 'app.js') => expect.poll(() => wb().heat(file));
const position = () => expect.poll(() => wb().cursorPosition());
const keys = () => wb().page.keyboard;

/** Changes app.js on disk, until the test ends. */
function rewriteApp(text: string) {
  writeFileSync(join(FOLDER, 'app.js'), text);
  onTestFinished(() => writeFileSync(join(FOLDER, 'app.js'), APP));
}

/** Leaves the run's heat, without its report. */
async function openProfile(name: string) {
  await new ReportPage(wb()).open(name);
  await wb().command('View: Close All Editors');
}

describe('with a run of known figures', () => {
  beforeEach(async () => {
    await openProfile('drawn.heatline');
    await wb().openFile('app.js');
    await heat().toEqual({ 2: '60%', 3: '30%' });
  });

  it('shows lenses and badges, and colours in proportion to the whole run', async () => {
    await expect.poll(() => wb().lenses('app.js')).toEqual([expect.stringMatching(/^cost 90%/)]);
    await wb().page.locator('.explorer-item[aria-label*="90% of the run"]').waitFor();

    const opacity = async (file: string) => {
      const [{ background }] = await wb().heatCells(file);
      return Number(/rgba\(.*, (.*)\)/.exec(background)?.[1] ?? 1);
    };
    expect(await opacity('app.js')).toBe(1);
    await wb().openFile('cold.js');
    await heat('cold.js').toEqual({ 2: '3.0%' });
    expect(await opacity('cold.js')).toBeLessThan(0.2);
  });

  it('lets clicks through: to a breakpoint on a hot line, and to a caller in a hover', async () => {
    const box = await wb()
      .editor('app.js')
      .locator('.line-numbers', { hasText: /^2$/ })
      .boundingBox();
    await wb().page.mouse.click(box!.x - 8, box!.y + box!.height / 2);
    await wb().page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
    await wb().command('Remove All Breakpoints');

    const hover = await wb().hover('app.js', 'JSON.stringify');
    await hover.getByText('main', { exact: true }).click();
    await position().toContain('Ln 5,');
  });

  it('switches between self and total, and off, and clears', async () => {
    await wb().command('Heatline: Toggle Self and Total Heat');
    await heat().toEqual({ 2: '60%', 3: '30%', 6: '100%' });
    await wb().command('Heatline: Toggle Self and Total Heat');
    await wb().statusBarItem('Heat: self').click();
    await wb().pick(/^cost/);
    await wb().statusBarItem('Heat: cost').waitFor();
    await wb().command('Heatline: Toggle Heat');
    await heat().toEqual({});
    await wb().command('Heatline: Toggle Heat');
    await heat().toEqual({ 2: '60%', 3: '30%' });
    await wb().command('Heatline: Clear Heat');
    await heat().toEqual({});
  });

  it('follows typing, undoing and a change on disk, and marks an edited line stale', async () => {
    await wb().openFile('app.js', 1);
    await keys().press('Enter');
    await keys().press('Enter');
    await heat().toEqual({ 4: '60%', 5: '30%' });
    await wb().openFile('app.js', 4);
    await keys().press('End');
    await keys().insertText(';');
    await heat().toEqual({ 4: '60%?', 5: '30%' });
    await wb().command('Undo');
    await heat().toEqual({ 4: '60%', 5: '30%' });
    await wb().command('File: Revert File');
    await heat().toEqual({ 2: '60%', 3: '30%' });

    rewriteApp(`function added() {\n  return 0;\n}\n${APP}`);
    await heat().toEqual({ 5: '60%', 6: '30%' });
    const top = async (selector: string, hasText: string) =>
      (await wb().editor('app.js').locator(selector, { hasText }).first().boundingBox())!.y;
    const gap = async () =>
      (await top('.view-line', 'hot(rows)')) - (await top('.codelens-decoration', 'cost 90%'));
    await expect.poll(async () => Math.abs((await gap()) - 15)).toBeLessThan(10);
  });

  it('walks the hot lines, into the stored text of a deleted file', async () => {
    await wb().command('Heatline: Go to Hottest Line');
    await position().toContain('Ln 2,');
    await wb().command('Heatline: Go to Next Hot Line');
    await position().toContain('Ln 3,');
    await wb().command('Heatline: Go to Next Hot Line');
    await heat('').toEqual({ 2: '7.0%' });
    expect(await wb().editor().innerText()).toContain('kept');
    await wb().command('Heatline: Go to Previous Hot Line');
    await position().toContain('Ln 3,');
  });

  it('obeys the settings', async () => {
    await wb().openFile('app.js', 3);
    const cursor = wb().editor('app.js').locator('.cursors-layer .cursor');
    const left = () => cursor.evaluate((element: HTMLElement) => parseFloat(element.style.left));
    await expect.poll(left).toBeGreaterThan(60);
    wb().server.writeSettings({
      'heatline.heat.unit': 'milliseconds',
      'heatline.heat.style': 'border',
      'heatline.codeLens.enabled': false,
    });
    await heat().toEqual({ 2: '600ms', 3: '300ms' });
    await expect.poll(() => wb().lenses('app.js')).toEqual([]);
    await expect.poll(left).toBeLessThan(30);
  });

  it.skipIf(process.platform === 'win32')('outlives its server, and says when not', async () => {
    const pid = () => wb().engineProcess().pid;
    const kill = () => process.kill(pid(), 'SIGKILL');
    const first = pid();
    kill();
    await expect.poll(() => pid() > 0 && pid() !== first).toBe(true);
    await wb().command('Heatline: Show Total Heat');
    await heat().toEqual({ 2: '60%', 3: '30%', 6: '100%' });

    const extensions = join(wb().server.home, 'extensions');
    const installed = readdirSync(extensions).find((name) => name.startsWith('heatline.'))!;
    const server = join(extensions, installed, 'dist', 'server.js');
    renameSync(server, `${server}.away`);
    kill();
    await wb()
      .notification('server could not start')
      .waitFor()
      .finally(() => renameSync(`${server}.away`, server));
    expect(await wb().page.locator('.notification-toast').count()).toBe(1);
    await wb().command('Heatline: Show Cost Heat');
    await heat().toEqual({ 2: '60%', 3: '30%' });

    kill();
    await wb().notification('stopped 3 times').waitFor();
    await heat().toEqual({});
    await new ReportPage(wb()).open('drawn.heatline');
    await heat().toEqual({ 2: '60%', 3: '30%' });
  });
});

it('asks which file an ambiguous path means, and keeps names as text', async () => {
  await openProfile('container.cpuprofile');
  await wb().openFile('web/worker.js');
  await wb().notification('Several files').getByText('Choose the File…').click();
  expect(await wb().heat('worker.js')).toEqual({});
  await wb().pick('web');
  await heat('worker.js').toEqual({ 2: '100%' });
  expect(readFileSync(join(FOLDER, '.vscode', 'settings.json'), 'utf8')).toContain('"/srv": "web"');
  await expect.poll(() => wb().lenses('worker.js')).toEqual([expect.stringContaining(MARKUP)]);
  expect(await (await wb().hover('worker.js', 'JSON.stringify')).innerText()).toContain(MARKUP);
});

it('shows a comparison in the gutter, and each run on its side of the source diff', async () => {
  rewriteApp(MENDED_APP);
  await wb().openFile('app.js');
  await wb().command('Heatline: Compare Runs…');
  for (const name of ['before.heatline', 'later.heatline']) {
    await wb().pick('Choose Files…');
    await wb().pick(name);
  }
  await wb().page.locator('.tab', { hasText: 'Comparison' }).waitFor();
  await heat().toEqual({ 3: '−750ms', 4: '+600ms' });

  await wb().webview.getByRole('button', { name: 'Source Changes' }).click();
  const numbersOn = (side: string) =>
    wb()
      .page.locator(`.monaco-diff-editor .editor.${side} .view-line [class*=ced-]`)
      .evaluateAll((cells) =>
        cells.flatMap((cell) => /[\d.]+m?s/.exec(getComputedStyle(cell, '::before').content) ?? []),
      );
  await expect.poll(() => numbersOn('original')).toEqual(['1.2s', '300ms']);
  await expect.poll(() => numbersOn('modified')).toEqual(['450ms', '900ms']);
  await wb().command('View: Close Editor');
  await wb().page.locator('.tab:visible', { hasText: 'Comparison' }).waitFor();
});

it.skipIf(lacks('perf'))('switches between perf events, and lists the assembly', async () => {
  const program = workload('page-faults.js');
  const events = ['--collector', 'perf', '--event', 'cpu-clock,page-faults'];
  cpSync(await record([process.execPath, program], events), join(FOLDER, 'perf.heatline'));
  await wb().command('Refresh Explorer');
  await openProfile('perf.heatline');
  await wb().openFile(program, 5);
  const shareOn = async (line: number) =>
    parseFloat((await wb().heat('page-faults.js'))[line]) || 0;
  await expect.poll(() => shareOn(5)).toBeGreaterThan(30);

  await wb().command('Heatline: Show Assembly');
  await wb()
    .page.locator('.monaco-editor[data-uri*=".heatlisting"]')
    .locator('.view-line', { hasText: /%.*┊/ })
    .first()
    .waitFor();
  await wb().statusBarItem('Heatline Listing').waitFor();

  await wb().statusBarItem('cpu-clock').click();
  await wb().pick('page-faults');
  await expect.poll(async () => (await shareOn(6)) - (await shareOn(5))).toBeGreaterThan(10);
});
