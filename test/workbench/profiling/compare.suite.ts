// Comparing the working tree with a commit, from the editor.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeRun } from '../../../src/formats/run-file/write-run';
import type { RunInfo } from '../../../src/model/profile';
import { scratchFolder } from '../../support/cli';
import { drawnProfile } from '../../support/drawn-profile';
import { ReportPage } from '../../support/report-page';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

/** Goes by the clock, so that a busy machine does not stretch it. */
const spin = (ms: number | string) =>
  `for (const end = Date.now() + ${ms}; Date.now() < end; ) for (let i = 0; i < 1e5; i++);`;
const program = (ms: number | string) =>
  `function steady() {\n  ${spin(50)}\n}\nfunction tuned() {\n  ${spin(ms)}\n}\nsteady();\ntuned();\n`;

const FIRST_RUN_MARK = join(scratchFolder(), 'ran');
/** Its first run is as slow as ever, so that two rounds cannot tell. */
const MENDED = program(
  `(require('fs').mkdirSync(${JSON.stringify(FIRST_RUN_MARK)}, { recursive: true }) ? 300 : 30)`,
);

async function prepare() {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) => execFileSync('git', [...identity, ...args], { cwd: FOLDER });
  writeFileSync(join(FOLDER, 'app.js'), program(300));
  git('init', '--quiet', '--initial-branch', 'main');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message', 'First');
  writeFileSync(join(FOLDER, 'app.js'), MENDED);

  const save = async (name: string, drawing: string, run: Partial<RunInfo>) => {
    const files = { [join(FOLDER, 'app.js')]: MENDED };
    const profile = drawnProfile(drawing, { files, run: { collector: 'precise', ...run } });
    const [{ metrics, tracks }] = profile.measurements;
    metrics.push({ name: 'page-faults', unit: 'count', addsUp: 'sampled', reads: 'events' });
    tracks[0].samples.values.push(tracks[0].samples.values[0]);
    await writeRun(profile, join(FOLDER, name));
  };
  await save('first.heatline', '1000 tuned#4:5', { startedAt: '2026-01-01T10:00:00Z' });
  await save('second.heatline', '470 tuned#4:5', { startedAt: '2026-01-01T11:00:00Z' });
  await save('failed.heatline', '10 tuned#4:5', { startedAt: '2026-01-01T12:00:00Z', exitCode: 1 });
  // The newer run was saved first.
  utimesSync(join(FOLDER, 'second.heatline'), 1, 1);
}

const wb = useWorkbench(prepare, { width: 1366, height: 768 });
const report = () => new ReportPage(wb());
const headline = (name: string | RegExp) => report().frame.getByRole('heading', { name }).waitFor();

async function compareFiles(first: string, second: string) {
  await report().explorerItem(first).click();
  await report()
    .explorerItem(second)
    .click({ modifiers: ['ControlOrMeta'] });
  await report().explorerMenu(second, 'Compare Selected Profiles');
}

it('takes the run that was recorded first as the baseline, and can swap the sides', async () => {
  await compareFiles('first.heatline', 'second.heatline');
  await headline('Faster overall: 53% less time.');
  await report().button('Swap Sides').click();
  await headline('Slower overall: 113% more time.');
});

it('keeps the metric that was chosen', async () => {
  // The explorer's menu would be that of all the files that are still selected.
  await report().explorerItem('app.js').click();
  await report().open('first.heatline');
  await wb().commandWithPick('Heatline: Select Metric…', 'page-faults');
  await wb().statusBarItem('page-faults').waitFor();
  await compareFiles('first.heatline', 'second.heatline');
  await headline('Fewer events overall: 53% fewer page-faults.');
  await report().row('Compared functions', 'fewer').waitFor();
  await wb().commandWithPick('Heatline: Select Metric…', 'time');
  await headline(/^Faster overall/);
});

it('gives a run that failed no verdict, unless the user insists', async () => {
  await compareFiles('first.heatline', 'failed.heatline');
  await headline(/^No verdict/);
  await report().frame.getByText('The current run failed with exit code 1.').waitFor();
  expect(await report().faults()).toEqual([]);
  await report().button('Compare Anyway').click();
  await headline(/^Faster overall/);
});

it('compares with the last commit, records more runs until it can tell, and saves them all', async () => {
  await wb().openFile('app.js');
  // It repeats the last launch, if there was one.
  await wb().command('Heatline: Profile Current File');
  await headline('app.js');
  rmSync(FIRST_RUN_MARK, { recursive: true });
  await wb().command('Heatline: Compare with Last Commit');
  await headline(/^Inconclusive/);
  expect(await report().faults()).toEqual([]);
  await report().button('Record More Runs').click();
  await headline(/^Faster overall: \d+% less elapsed time/);
  await report().frame.getByRole('rowheader', { name: 'CPU time' }).waitFor();
  await expect.poll(async () => (await wb().heat('app.js'))[5]).toMatch(/^−\d+ms$/);

  await wb().command('Heatline: Save Run As…');
  await wb().pick('app.js @ HEAD');
  await wb().quickPickRows('With Sources').waitFor();
  // A step stays open when the report takes the focus.
  await report().frame.getByText('Figures are means of').click();
  await wb().pick('With Sources');
  // The dialog fills in its own name late, over any that was typed.
  await expect.poll(() => wb().quickInput.inputValue()).toMatch(/HEAD-\w+\.heatline$/);
  await wb().page.getByRole('button', { name: 'OK', exact: true }).click();
  const numbers = () => readdirSync(FOLDER).map((name) => /HEAD-\w+-(\d+)\./.exec(name)?.[1]);
  await expect.poll(numbers).toEqual(expect.arrayContaining(['1', '5']));
});
