// Cost, blocks and versions of a file, as the editor and the report show them.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { WORKLOADS } from '../../support/cli';
import { FALLBACK, writeCostFolder, ZOD } from '../../support/cost-folder';
import { ReportPage } from '../../support/report-page';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

const wb = useWorkbench(() => {
  cpSync(join(WORKLOADS, 'reloading.js'), join(FOLDER, 'reloading.js'));
  return writeCostFolder(FOLDER);
});
const report = () => new ReportPage(wb());
const heat = (file: string) => expect.poll(() => wb().heat(file));
const rows = (label: string) => expect.poll(() => report().rows(label));
const summary = () => expect.poll(() => report().frame.locator('.summary').innerText());
const hotLines = () =>
  expect.poll(async () => {
    const labels = await wb().treeRows('Hot Lines').locator('.label-name').allTextContents();
    return labels.map((label) => label.replace(/\s+/g, ' '));
  });

async function openBesideHotLines(file: string) {
  await wb().page.locator('.activitybar [aria-label^="Analyze"]').first().click();
  await wb().openFile(file);
}

async function open(run: string, file: string) {
  await openBesideHotLines(file);
  await wb().command('Heatline: Open Profile…');
  await wb().pick(run);
  await report().frame.getByRole('heading', { level: 1, name: run }).waitFor();
  await report().show('Summary');
}

describe('where every caller has a line', () => {
  it('adds up in Summary and in Hot Lines, with self and total one command away', async () => {
    await open('exact.heatline', 'api.js');
    await heat('api.js').toEqual({ 2: '19%', 6: '61%' });
    await summary().toMatch(
      /Your lines\s+80.0% of the run[^]*none of your lines\s+20.0% of the run/,
    );
    expect(await report().names('Your lines')).toEqual(['api.js:6', 'api.js:2']);
    await rows('Under none of your lines').toEqual([
      'zod 15% 150 ms',
      expect.stringMatching(/^garbage collection .* 5.0% 50 ms$/),
    ]);
    await hotLines().toEqual([
      '80.0% On your lines',
      '61% api.js:6',
      '19% api.js:2',
      '20.0% Under none of your lines',
      '15% zod',
      '5.0% garbage collection',
    ]);

    const page = await report().frame.locator('main').innerText();
    expect(page.match(/Maglev|v24\.1\.0/g)).toEqual(['v24.1.0', 'Maglev']);
    expect(await report().frame.locator('.notice.warning').count()).toBe(0);

    await wb().command('Heatline: Show Self Heat');
    await heat('api.js').toEqual({ 2: '2.0%', 6: '61%' });
    await hotLines().toEqual(['61% api.js:6', '2.0% api.js:2']);
    await wb().command('Heatline: Show Total Heat');
    await heat('api.js').toEqual({ 2: '19%', 6: '61%', 7: '19%' });
    await wb().command('Heatline: Show Cost Heat');
    await wb().statusBarItem('Heat: cost').waitFor();

    await wb().openFile(ZOD);
    await heat('parse.js').toEqual({ 2: '32%' });
    await wb().statusBarItem('Heat: self').waitFor();
  });

  it('puts a finding before the lines, and its link leads to the line', async () => {
    await open('reading.heatline', 'api.js');
    await summary().toMatch(/Findings\s+90%[^]*readFileSync[^]*Your lines/);
    await report().frame.locator('.findings').getByText('api.js:6').click();
    // The report keeps the focus, so the status bar shows no position.
    const activeLine = wb().editor('api.js').locator('.active-line-number');
    await expect.poll(() => activeLine.innerText()).toBe('6');
  });
});

describe('where callers have no lines', () => {
  it('marks what is inferred, and offers a precise run', async () => {
    await open('chosen.heatline', 'api.js');
    await heat('api.js').toEqual({ 2: '~60%' });
    await hotLines().toContain('~60% api.js:2');
    await hotLines().toContain('40% handle: calls, line unknown');
    await rows('Your lines').toEqual([expect.stringMatching(/^api.js:2 .* ~60% 600 ms$/)]);
    expect(await report().faults()).toEqual([]);

    await report().button('Profile again precisely').waitFor();
    await (await wb().hover('api.js', 'function handle')).getByText('Profile again').click();
    const question = wb().page.locator('.monaco-dialog-box', { hasText: 'node api.js' });
    await question.getByRole('button', { name: 'Cancel' }).click();
  });

  it('says why no precise run can be made', async () => {
    await open('fallen.heatline', 'api.js');
    await summary().toContain(`Why not precise\n${FALLBACK}`);
    expect(await report().button('Profile again precisely').count()).toBe(0);
  });
});

describe('where only the statement is known', () => {
  const FIGURE = expect.stringMatching(/^~?\d\d%$/);

  it('marks all its lines as one block, in either style', async () => {
    await open('statement.heatline', 'statement.ts');
    await heat('statement.ts').toMatchObject({ 4: FIGURE, 5: '⋮', 6: '⋮', 7: '⋮' });
    await hotLines().toContainEqual(expect.stringMatching(/% statement.ts:4–7$/));
    expect(await report().names('Your lines')).toContain('statement.ts:4–7');

    await report().grid('Your lines').press('d');
    await rows('Source').toContainEqual(expect.stringMatching(/^⋮ ⋮ 6 .sort\(\)$/));

    wb().setSetting('heatline.heat.style', 'border');
    await heat('statement.ts').toMatchObject({ 4: expect.stringMatching(/% for these 4 lines$/) });
    expect(await wb().heat('statement.ts')).not.toHaveProperty('6');
  });

  it('compares the block as one, by cost', async () => {
    await wb().openFile('statement.ts');
    await wb().command('Heatline: Compare Runs…');
    for (const name of ['statement.heatline', 'again.heatline']) {
      await wb().pick('Choose Files…');
      await wb().pick(name);
    }
    await heat('statement.ts').toMatchObject({ 4: '0ms', 5: '⋮', 6: '⋮', 7: '⋮' });
    await report().frame.getByRole('radio', { name: 'Cost', checked: true }).waitFor();
    await report().show('Lines');
    expect(await report().names('Compared lines')).toContain('statement.ts:4–7');

    await wb().command('Heatline: Show Self Heat');
    await report().frame.getByRole('radio', { name: 'Self', checked: true }).waitFor();
  });
});

describe('where a file ran in several versions', () => {
  const versionLens = () =>
    wb().editor('work.js').locator('.codelens-decoration a', { hasText: 'Showing' });
  const hotLinesOfWork = (line: number) =>
    hotLines().toContainEqual(expect.stringMatching(new RegExp(`^\\d\\d% work.js:${line}$`)));

  it('shows the newest or a chosen one, while it is recorded and in its report', async () => {
    await openBesideHotLines('reloading.js');
    await wb().command('Heatline: Profile Current File');
    await hotLinesOfWork(4);
    await wb().openFile('work.js');
    await versionLens()
      .filter({ hasText: /newest of 2 versions.*version 1 took/ })
      .click();
    await wb().pick('Version 1');
    await hotLinesOfWork(3);

    writeFileSync(join(FOLDER, 'go'), '');
    await wb().statusBarItem('version 1 of 3').waitFor();
    await hotLines().toContainEqual(expect.stringMatching(/^\d\d% version 3 of work.js$/));
    await hotLinesOfWork(3);
    await wb().command('Heatline: Stop Profiling');

    await report().frame.getByRole('heading', { level: 1, name: 'reloading.js' }).waitFor();
    await report().show('Summary');
    await hotLinesOfWork(5);
    await report().row('Under none of your lines', 'version 2 of work.js').click();
    await hotLinesOfWork(4);
    await rows('Your lines').toContainEqual(expect.stringMatching(/^work.js:4 version 2 /));
    await versionLens().filter({ hasText: 'version 2 of 3' }).waitFor();
    // The loop of version 2 is on line 5 of the file as it is now.
    await heat('work.js').toMatchObject({ 5: expect.stringMatching(/^\d\d%$/) });
    expect(await report().faults()).toEqual([]);

    await report().row('Your lines', 'work.js:4').click();
    await wb().page.getByRole('tab', { name: 'work (version 2).js' }).waitFor();
    await heat('').toMatchObject({ 4: expect.stringMatching(/^\d\d%$/) });

    await report().frame.getByLabel('Version of work.js').selectOption({ index: 0 });
    await hotLinesOfWork(5);
  });
});
