// The editor and the report on a laptop's screen, with the side bar and the panel open.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeRun } from '../../../src/formats/run-file/write-run';
import { drawnProfile } from '../../support/drawn-profile';
import { ReportPage } from '../../support/report-page';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

const STEPS = Array.from({ length: 30 }, (_, step) => `  step${step}();\n`).join('');
const SOURCE = `function work() {\n${STEPS}}\nfunction main() {\n  work();\n}\n`;

async function prepare() {
  const files = { [join(FOLDER, 'work.js')]: SOURCE };
  writeFileSync(join(FOLDER, 'work.js'), SOURCE);
  const drawing = '250 main#33:34 > work#1:2\n750 main#33:34 > work#1:3 > !Builtin_JsonParse';
  const profile = drawnProfile(drawing, {
    files,
    run: { collector: 'precise' },
    knows: { deopts: true },
  });
  profile.warnings.push('Record with `heatline record` next time.');
  await writeRun(profile, join(FOLDER, 'work.heatline'));
  profile.run.testTime = { fromMs: 0, toMs: 250 };
  await writeRun(profile, join(FOLDER, 'test.heatline'));
}

const wb = useWorkbench(prepare, { width: 1366, height: 768 });
const report = () => new ReportPage(wb());
const heat = () => expect.poll(() => wb().heat('work.js'));
const text = (selector: string) => expect.poll(() => report().frame.locator(selector).innerText());
const heightOf = async (selector: string) =>
  (await report().frame.locator(selector).boundingBox())!.height;

async function openRun() {
  await wb().openFile('work.js');
  await report().open('work.heatline');
}

it('leaves most of a short report to its views, and keeps the tabs on one row', async () => {
  await openRun();
  await wb().command('View: Toggle Panel Visibility');
  await report().button('Unfold the Timeline').waitFor();
  expect((await heightOf('main')) - (await heightOf('.view'))).toBeLessThan(80);
  await text('.notice.warning code').toBe('heatline record');
  await report().show('Details');
  expect(await heightOf('.source')).toBeGreaterThanOrEqual(11 * 22);
  await report().show('Call Tree');
  expect(await heightOf('.grid')).toBeGreaterThanOrEqual(11 * 22);
  await report().frame.getByLabel('All views').selectOption('deopts');
  await report().frame.getByRole('tabpanel', { name: 'Deoptimisations' }).waitFor();
  expect(await report().faults()).toEqual([]);

  await report().filter.fill('work');
  await wb().statusBarItem('Heat filtered').waitFor();
  await text('.placeholder').toContain('V8 deoptimised nothing');
  await report().show('Details');
  await text('.placeholder').toBe('No call that it makes was sampled.');
});

it('hands the keyboard to the report after a click on a lens', async () => {
  await openRun();
  const focused = () =>
    report()
      .frame.locator('body')
      .evaluate(() => document.hasFocus() && document.activeElement?.ariaLabel);
  for (const closesReport of [false, true]) {
    if (closesReport) {
      await wb().page.getByRole('tab', { name: 'Report:' }).click({ button: 'middle' });
    }
    await wb().editor('work.js').locator('.codelens-decoration a').first().click();
    await expect.poll(focused).toBe('Callers');
  }
});

it('has heat, Hot Lines and the filter again after a reload without a report', async () => {
  await openRun();
  await report().filter.fill('self > 50%');
  await heat().toEqual({ 3: '75%' });
  await wb().page.getByRole('tab', { name: 'Report:' }).click({ button: 'middle' });
  await wb().reload();
  await heat().toEqual({ 3: '75%' });
  await wb().statusBarItem('Heat filtered').waitFor();

  await wb().page.locator('.activitybar [aria-label^="Analyze"]').first().click();
  await wb().treeRows('Hot Lines', 'work.js:3').waitFor();
  await wb().openFile('work.js', 1);
  await wb().page.keyboard.press('Enter');
  await wb().treeRows('Hot Lines', 'work.js:4').waitFor();
  await wb().command('File: Revert File');
});

it("opens a run of one test on the test's time, one click from the whole run", async () => {
  await wb().openFile('test.heatline');
  await wb().statusBarItem('Heat of the test').waitFor();
  await expect.poll(() => report().names('Your lines')).toEqual(['work.js:2']);
  await report().choose('Whole run');
  await expect.poll(() => report().names('Your lines')).toEqual(['work.js:3', 'work.js:2']);
});
