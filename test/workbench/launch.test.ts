// All share one workbench. Within a `describe`, a test builds on the runs of those before it.
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { report, ROOT, scratchFolder, start } from '../support/cli';
import { STILL_EXPLORER } from '../support/report-page';
import { useWorkbench } from '../support/workbench-fixture';

const SPIN = `function spin(rounds) {
  let hash = 0;
  for (let i = 0; i < rounds; i++) hash = (Math.imul(hash, 31) + i) | 0;
  return hash;
}
`;

const LOOPS = `function steady() {
  let hash = 0;
  for (let i = 0; i < 2e6; i++) hash = (Math.imul(hash, 31) + i) | 0;
  return hash;
}
function tuned() {
  let hash = 0;
  for (let i = 0; i < 6e6; i++) hash = (Math.imul(hash, 33) + i) | 0;
  return hash;
}
for (let round = 0; round < 60; round++) globalThis.result = steady() ^ tuned();
`;

const FILES = {
  'loops.js': LOOPS,
  // Both callees have the same line numbers, so a tick that is inlined could be in either.
  'left.js': `${'\n'.repeat(20)}module.exports = (x) => Math.imul(x ^ (x >>> 15), 0x2c1b3c6d);`,
  'right.js': `${'\n'.repeat(20)}module.exports = (x) => Math.imul(x ^ (x >>> 12), 0x297a2d39);`,
  'inlines.js': `const left = require('./left'), right = require('./right');
    function mix(x) {
      for (let i = 0; i < 1e5; i++) x = left(right(x + i | 0));
      return x;
    }
    for (let round = 0; round < 1000; round++) globalThis.result = mix(round);`,
  'crash.js': 'throw new RangeError("no [luck](command:heatline.launch)");',
  'regions.js': `${SPIN}console.profile('checkout');\nspin(1e8);\nconsole.profileEnd('checkout');`,
  'asks.js': `${SPIN}console.log('Name?');
    process.stdin.once('data', (name) => {
      console.log('Hello, ' + name, spin(5e7));
      process.exit();
    });`,
  'daemon.js': `${SPIN}require('fs').writeFileSync(__dirname + '/recorder.pid', String(process.ppid));
    setInterval(() => spin(5e6), 30);`,
  '.vscode/launch.json': JSON.stringify({
    configurations: [
      {
        type: 'heatline',
        request: 'launch',
        name: 'Questions',
        program: '${workspaceFolder}/asks.js',
        console: 'integratedTerminal',
      },
    ],
  }),
};

const folder = scratchFolder();
cpSync(join(ROOT, 'examples'), folder, { recursive: true });
for (const [name, text] of Object.entries(FILES)) {
  writeFileSync(join(folder, name), text);
}
const settings = { ...STILL_EXPLORER.settings, 'heatline.vtunePath': join(folder, 'no-vtune') };
const workbench = useWorkbench(() => folder, { settings });

beforeEach(async () => {
  const { page } = workbench();
  await workbench().command('Notifications: Clear All Notifications');
  if (!(await page.locator('.pane-header', { hasText: 'Runs' }).isVisible())) {
    await page.locator('.activitybar [aria-label^="Analyze"]').first().click();
  }
});

const runRow = (text: string | RegExp) => workbench().treeRows('Runs', text).first();
const tab = (text: string) => workbench().page.locator('.tab', { hasText: text });
const press = (name: string) => workbench().page.getByRole('button', { name, exact: true }).click();

async function profile(file: string) {
  await workbench().openFile(file);
  await workbench().command('Heatline: Profile Current File');
}

async function chooseOnRun(row: string | RegExp, item: string) {
  await workbench().menu(runRow(row), item);
}

async function acceptFileName(path: string) {
  const { quickInput } = workbench();
  await expect.poll(() => quickInput.inputValue()).toBe(path);
  await press('OK');
  await expect.poll(() => existsSync(path)).toBe(true);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The shares that are painted on the example's three loops, scaled to add up to 100. */
async function loopShares() {
  const heat = await workbench().heat('server.js');
  const shares = [7, 13, 19].map((line) => parseFloat(heat[line]));
  return shares.map((share) => (100 * share) / (shares[0] + shares[1] + shares[2]));
}

test('the example server shows heat as it works, and 10/30/60 once it is stopped', async () => {
  const wb = workbench();
  const port = await freePort();
  await wb.page.locator('.welcome-view', { hasText: 'Profile Current File' }).waitFor();
  await wb.openFile('server.js');
  const analyze = wb.page.locator('.editor-actions [aria-label^="Analyze"]').first();
  await wb.menu(analyze, 'Launch Node.js Profiling…', 'left');
  await expect.poll(() => wb.quickPickRows().first().textContent()).toContain('npm start');
  await wb.pick('npm start');
  await wb.pick(/^\s*Port/);
  await wb.answer('passed to it as PORT', String(port));
  await wb.pick('Start Profiling');

  await wb.notification(`PORT=${port}`).getByText('Open in Browser').waitFor();
  await wb.page.locator('.repl', { hasText: `Listening on http://127.0.0.1:${port}/` }).waitFor();
  for (let sent = 0; sent < 150; sent++) {
    await (await fetch(`http://127.0.0.1:${port}/`)).text();
  }
  await expect.poll(async () => (await loopShares())[2]).toBeGreaterThan(40);
  expect(await wb.treeRows('Runs').count()).toBe(0);

  await wb.statusBarItem('Profiling npm start').click();
  await tab('Report: npm start').waitFor();
  await runRow(/npm start.*\d:\d\d.* · [\d,.]+ m?s/).waitFor();
  const furthest = async () =>
    Math.max(...(await loopShares()).map((share, index) => Math.abs(share - [10, 30, 60][index])));
  await expect.poll(furthest).toBeLessThan(8);
  await expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow();

  await wb.command('Heatline: Launch Node.js Profiling…');
  await wb.pick('npm start');
  await wb.quickPickRows(new RegExp(`Port.*${port}`)).waitFor();
  await wb.page.keyboard.press('Escape');
});

describe('comparing', () => {
  test('a line made faster is marked so after lines are inserted above it', async () => {
    const wb = workbench();
    await profile('loops.js');
    await tab('Report: loops.js').waitFor();

    const edited = `// Three\n// new\n// lines.\n${LOOPS.replace('6e6', '1e6')}`;
    writeFileSync(join(folder, 'loops.js'), edited);
    await wb.editor('loops.js').getByText('Three').waitFor();
    await wb.command('Heatline: Profile Again and Compare');
    await tab('Comparison: loops.js #2').waitFor();

    const tunedLoop = async () => (await wb.heatCells('loops.js')).find(({ line }) => line === 11);
    await expect.poll(tunedLoop).toMatchObject({
      text: expect.stringMatching(/^−/),
      background: expect.stringContaining('55, 148, 255'),
    });
    const matched = async () =>
      (await wb.lenses('loops.js')).filter((lens) => / → .*\([−+0<]/.test(lens));
    await expect.poll(async () => (await matched()).length).toBeGreaterThanOrEqual(2);
    expect((await matched()).join('\n')).toMatch(/\(−[6-9]\d%\)/);
  });

  test('compares two selected runs, the older as the baseline', async () => {
    await runRow('loops.js #2').click();
    await runRow(/loops\.js(?! #)/).click({ modifiers: ['ControlOrMeta'] });
    await chooseOnRun('loops.js #2', 'Compare Runs…');
    await tab('Comparison: loops.js #2').waitFor();
  });

  test('repeated runs are one entry, which can be the baseline', async () => {
    const wb = workbench();
    await wb.command('Heatline: Profile Again Several Times…');
    await wb.answer('How many times', '2');
    await runRow(/loops\.js #3.*2 × /).waitFor();
    // The two rows that are still selected would give the menu for several.
    await runRow('loops.js #3').click();
    await chooseOnRun('loops.js #3', 'Set as Baseline');
    await runRow(/loops\.js #3.*baseline/).waitFor();

    await wb.command('Heatline: Profile Again and Compare');
    await tab('Comparison: loops.js #4').waitFor();
    await runRow(/loops\.js #4.*2 × /).waitFor();
  });
});

test('F5 runs a program in the terminal, where it reads input', async () => {
  const wb = workbench();
  await wb.page.keyboard.press('F5');
  const terminal = wb.page.locator('.terminal-wrapper.active');
  await terminal.getByText('Name?').waitFor();
  await terminal.click();
  await wb.page.keyboard.type('Ada\n');
  await terminal.getByText('Hello, Ada').waitFor();
  await tab('Report: Questions').waitFor();
});

describe('failures', () => {
  test('a crash at the start is shown with its error, as plain text', async () => {
    await profile('crash.js');
    const message = workbench().notification(/exit code 1.*RangeError: no \[luck\]/);
    await message.getByText('Show Output').waitFor();
    expect(await message.locator('.notification-list-item-message a').count()).toBe(0);
  });

  test('without VTune, another collector is offered', async () => {
    const wb = workbench();
    await wb.openFile('regions.js');
    await wb.command('Heatline: Profile Current File with Collector…');
    await wb.pick('vtune');
    await wb.pick('hotspots');
    await press('Use the precise collector');
    await runRow(/regions\.js.*precise/).waitFor();
  });
});

test('a run with much inlined code of unknown line is offered again, precisely', async () => {
  await profile('inlines.js');
  await workbench().notification('inlined code').getByText('Profile Again Precisely').click();
  await runRow(/inlines\.js #2.*precise/).waitFor();
  await workbench().treeRows('Hot Lines', 'left.js:21').waitFor();
});

describe('the list of runs', () => {
  test('has named regions, which are shown and exported like a run', async () => {
    const wb = workbench();
    await profile('regions.js');
    await runRow('checkout').click();
    await runRow('checkout').locator('.codicon-flame').waitFor();

    const exported = join(folder, 'regions-js-2.cpuprofile');
    await wb.command('Heatline: Export…');
    await wb.pick('.cpuprofile');
    await acceptFileName(exported);
    expect((await report(exported, 'functions')).rows[0].name).toBe('spin');
  });

  test('renames a run, pins it and saves it elsewhere', async () => {
    const wb = workbench();
    await chooseOnRun('regions.js', 'Rename Run…');
    await wb.answer('Rename Run', 'Checkout flow');

    const saved = join(folder, 'Checkout-flow.heatline');
    await chooseOnRun('Checkout flow', 'Save Run As…');
    await wb.pick('Without Sources');
    await acceptFileName(saved);
    expect((await report(saved, 'functions')).rows[0].name).toBe('spin');
    await chooseOnRun('Checkout flow', 'Set as Baseline');
  });

  test('survives a restart, after which a recording that was cut off is recovered', async () => {
    const wb = workbench();
    await profile('daemon.js');
    await expect.poll(() => wb.heat('daemon.js')).toHaveProperty('3');
    process.kill(Number(readFileSync(join(folder, 'recorder.pid'), 'utf8')), 'SIGKILL');
    await wb.notification('was cut off').waitFor();

    await wb.reload();
    await runRow(/Checkout flow.*baseline/).waitFor();
    await press('Recover');
    await runRow('daemon.js').waitFor();
    await expect.poll(() => wb.heat('daemon.js')).toHaveProperty('3');
  });

  test('deletes a run, with its heat and its report', async () => {
    await chooseOnRun('daemon.js', 'Delete Run');
    await press('Delete');
    await runRow('daemon.js').waitFor({ state: 'detached' });
    await tab('Report: daemon.js').waitFor({ state: 'detached' });
    await expect.poll(() => workbench().heat('daemon.js')).toEqual({});
  });

  test('has written files that the explorer opens and compares', async () => {
    const wb = workbench();
    const file = (name: string) =>
      wb.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name });
    await wb.command('View: Show Explorer');
    await wb.menu(file('regions-js-2.cpuprofile'), 'Open as Profile');
    await tab('Report: regions-js-2.cpuprofile').waitFor();

    await file('Checkout-flow.heatline').click();
    await file('regions-js-2.cpuprofile').click({ modifiers: ['ControlOrMeta'] });
    await wb.menu(file('Checkout-flow.heatline'), 'Compare Selected Profiles');
    await tab('Comparison: Checkout-flow.heatline').waitFor();
  });
});

test('attaches to a process chosen from the list, and leaves it running', async () => {
  const wb = workbench();
  // A free port, not the inspector's usual one, which something else on this machine may hold.
  const { child } = start([process.execPath, '--inspect-port=0', 'daemon.js'], { cwd: folder });
  onTestFinished(() => void child.kill());
  await wb.command('Heatline: Attach to Node Process…');
  await wb
    .quickPickRows(/process \d/)
    .first()
    .waitFor();
  await wb.enter(`process ${child.pid}`);
  await wb.pick(new RegExp(`process ${child.pid}(?!\\d)`));
  await wb.page.getByText(`Attach to process ${child.pid}?`).waitFor();
  await press('Attach');
  await wb.treeRows('Hot Lines', 'daemon.js:3').waitFor();

  await wb.command('Heatline: Stop Profiling');
  await runRow(`daemon.js (process ${child.pid})`).waitFor();
  expect(child.exitCode ?? child.signalCode).toBe(null);
});

test('the walkthrough profiles the example', async () => {
  const wb = workbench();
  await wb.command('Welcome: Open Walkthrough...');
  await wb.pick('Get Started with Heatline');
  await wb.page
    .locator('.getting-started-step .monaco-button', { hasText: 'Profile the Example' })
    .click();
  await tab('Report: Example server').waitFor();
  await expect.poll(async () => (await loopShares())[2]).toBeGreaterThan(45);
});
