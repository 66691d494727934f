// Stored runs outlive a test, so each test profiles a file of its own.
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../../src/engine/engine';
import { report, ROOT, start, WORKLOADS } from '../../support/cli';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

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

const TESTS = `const { describe, it } = require('node:test');
describe('cart', () => {
  it('sums [all]', () => {
    let hash = 0;
    for (let i = 0; i < 3e8; i++) hash = (Math.imul(hash, 31) + i) | 0;
    globalThis.result = hash;
  });
  it(\`fails for \${process.arch}\`, () => { throw new Error('no'); });
});
for (const end = Date.now() + 300; Date.now() < end; );
`;

const FILES = {
  'cart.test.js': TESTS,
  'packages/api/package.json': '{ "scripts": { "serve": "node main.js" } }',
  'packages/api/main.js': `${SPIN}setInterval(() => spin(5e6), 30);`,
  'packages/web/package.json': '{ "scripts": { "bundle": "echo done" } }',
  // Three times as long, so that a stall of the machine on one loop stays within the margin.
  'split.js': readFileSync(join(WORKLOADS, 'split.js'), 'utf8').replace('?? 1001', '?? 3001'),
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
  'short.js': `${SPIN}spin(3e7);`,
  'kept.js': `${SPIN}spin(3e7);`,
  'repeated.js': `${SPIN}spin(3e7);`,
  'regions.js': `${SPIN}console.profile('checkout');\nspin(1e8);\nconsole.profileEnd('checkout');`,
  'asks.js': `${SPIN}console.log('Name?');
    process.stdin.once('data', (name) => {
      console.log('Hello, ' + name, spin(5e7));
      process.exit();
    });`,
  'daemon.js': `${SPIN}require('fs').writeFileSync(__dirname + '/recorder.pid', String(process.ppid));
    setInterval(() => spin(5e6), 30);`,
  'running.js': `${SPIN}setInterval(() => spin(5e6), 30);`,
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
  }).replace(']', '/* Kept. */]'),
};

const workbench = useWorkbench(() => {
  cpSync(join(ROOT, 'examples'), FOLDER, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(FOLDER, name)), { recursive: true });
    writeFileSync(join(FOLDER, name), text);
  }
});

async function showSideBar() {
  const { page } = workbench();
  if (!(await page.locator('.pane-header', { hasText: 'Runs' }).isVisible())) {
    await page.locator('.activitybar [aria-label^="Analyze"]').first().click();
  }
}

beforeEach(showSideBar);

const runRow = (text: string | RegExp) => workbench().treeRows('Runs', text).first();
const tab = (text: string) => workbench().page.locator('.tab', { hasText: text });
const press = (name: string) => workbench().page.getByRole('button', { name, exact: true }).click();

async function profile(file: string) {
  await workbench().openFile(file);
  await workbench().command('Heatline: Profile Current File');
}

/** A report that is still opening takes the focus, which closes a menu or an input box. */
async function reportOf(name: string) {
  await workbench().webview.getByRole('heading', { level: 1, name }).waitFor();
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

test('one command paints the three loops of split.js 10/30/60', async () => {
  await profile('split.js');
  await workbench().webview.getByRole('tab', { name: 'Summary' }).waitFor();
  const largestError = async () => {
    const shares = await workbench().heat('split.js');
    const errors = [10, 30, 60].map((truth, loop) => parseFloat(shares[4 + loop]) - truth);
    return Math.max(...errors.map(Math.abs));
  };
  await expect.poll(largestError).toBeLessThanOrEqual(5);
  expect(await workbench().page.locator('.repl').isVisible()).toBe(false);
});

test('the example server shows heat as it works, and 10/30/60 once it is stopped', async () => {
  const wb = workbench();
  const port = await freePort();
  await wb.openFile('server.js');
  const analyze = wb.page.locator('.editor-actions [aria-label^="Analyze"]').first();
  await wb.menu(analyze, 'Launch Node.js Profiling…', 'left');
  await expect.poll(() => wb.quickPickRows().first().textContent()).toContain('npm start');
  await wb.pick('npm start');
  await wb.pick(/^\s*Port/);
  await wb.answer('passed to it as PORT', String(port));
  await wb.pick('Start Profiling');

  await wb.notification(`PORT=${port}`).getByText('Open in Browser').waitFor();
  await press('Show Output');
  await wb.page.locator('.repl', { hasText: `Listening on http://127.0.0.1:${port}/` }).waitFor();
  for (let sent = 0; sent < 150; sent++) {
    await (await fetch(`http://127.0.0.1:${port}/`)).text();
  }
  await expect.poll(async () => (await loopShares())[2]).toBeGreaterThan(40);
  expect(await wb.treeRows('Runs', 'npm start').count()).toBe(0);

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
  test('a line made faster is marked so after lines are inserted above it, and from the list', async () => {
    const wb = workbench();
    await profile('loops.js');
    await reportOf('loops.js');

    const edited = `// Three\n// new\n// lines.\n${LOOPS.replace('6e6', '5e5')}`;
    writeFileSync(join(FOLDER, 'loops.js'), edited);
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
    expect((await matched()).join('\n')).toMatch(/\(−([6-9]\d|100)%\)/);

    await wb.command('View: Close All Editors');
    await runRow('loops.js #2').click();
    await runRow(/loops\.js(?! #)/).click({ modifiers: ['ControlOrMeta'] });
    await chooseOnRun('loops.js #2', 'Compare Runs…');
    await tab('Comparison: loops.js #2').waitFor();
  });

  test('repeated runs are one entry, which can be the baseline', async () => {
    const wb = workbench();
    await profile('repeated.js');
    await reportOf('repeated.js');
    await wb.command('Heatline: Profile Again Several Times…');
    await wb.answer('How many times', '2');
    await runRow(/repeated\.js #2.*2 × /).waitFor();
    // Rows that are still selected would give the menu for several.
    await runRow('repeated.js #2').click();
    await chooseOnRun('repeated.js #2', 'Set as Baseline');
    await runRow(/repeated\.js #2.*baseline/).waitFor();

    await wb.command('Heatline: Profile Again and Compare');
    await tab('Comparison: repeated.js #3').waitFor();
    await runRow(/repeated\.js #3.*2 × /).waitFor();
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
  await reportOf('Questions');
});

test("a test's lens opens on its own time, which is also what is compared", async () => {
  const wb = workbench();
  const loopShare = async () => parseFloat((await wb.heat('cart.test.js'))[5]);
  await wb.openFile('cart.test.js');
  await expect.poll(() => wb.lenses('cart.test.js')).toEqual(['Profile', 'Profile', 'Profile']);
  await wb.editor('cart.test.js').locator('.codelens-decoration a').nth(1).click();
  await tab('Report: sums [all]').waitFor();
  await expect.poll(loopShare).toBeGreaterThan(85);
  expect(await wb.heat('cart.test.js')).not.toHaveProperty('10');

  await expect
    .poll(() => wb.lenses('cart.test.js'))
    .toContainEqual(expect.stringMatching(/^Profile \| cost/));
  await wb.webview.getByText('Whole run', { exact: true }).click();
  await expect.poll(() => wb.heat('cart.test.js')).toHaveProperty('10');
  await wb.command('Heatline: Profile Again and Compare');
  await tab('Comparison: sums [all] #2').waitFor();
  await expect.poll(() => wb.heat('cart.test.js')).not.toHaveProperty('10');

  await wb.openFile('cart.test.js', 8);
  await wb.command('Heatline: Profile Test at Cursor');
  await wb.notification('The test failed').waitFor();
  await runRow(/fails for .*process\.arch/).waitFor();
  wb.setSetting('heatline.testLens.enabled', false);
  await expect.poll(async () => (await wb.lenses('cart.test.js')).join()).not.toContain('Profile');
});

test("the dialog reaches each package's scripts, and adds one to launch.json", async () => {
  const wb = workbench();
  const launchJson = join(FOLDER, '.vscode', 'launch.json');
  onTestFinished(() => writeFileSync(launchJson, FILES['.vscode/launch.json']));
  await wb.openFile('packages/web/package.json');
  await wb.command('Heatline: Launch Node.js Profiling…');
  await wb.quickPickRows('npm run bundle in web').waitFor();
  expect(await wb.quickPickRows('npm start').count()).toBe(0);
  await wb.pick('Another Package…');
  await wb.pick('packages/api');
  await wb.pick('npm run serve in api');
  await wb.quickPickRows(/Working Folder.*packages\/api, fixed/).waitFor();
  await wb.pick('Add to launch.json');

  await press('Select and Start…');
  // The editor rereads launch.json a moment after it is saved, and an open list only on typing.
  await expect
    .poll(async () => {
      await wb.enter('debug ');
      await wb.enter('debug Profile npm run serve in api');
      await wb.page.waitForTimeout(500);
      return wb.quickPickRows('Profile npm run serve in api').count();
    })
    .toBeGreaterThan(0);
  await wb.pick('Profile npm run serve in api');
  await wb.statusBarItem('Profiling npm run serve in api').waitFor();
  await showSideBar();
  await wb.treeRows('Hot Lines', 'main.js:3').waitFor();
  await wb.command('Heatline: Stop Profiling');
  await reportOf('Profile npm run serve in api');
  const text = readFileSync(launchJson, 'utf8');
  expect(text).toMatch(/Kept\.[^]*"cwd": "\${workspaceFolder}\/packages\/api"/);
});

describe('failures', () => {
  test('a crash at the start is shown with its error, as plain text', async () => {
    await profile('crash.js');
    const message = workbench().notification(/exit code 1.*RangeError: no \[luck\]/);
    await message.getByText('Show Output').waitFor();
    expect(await message.locator('.notification-list-item-message a').count()).toBe(0);
    await workbench().page.locator('.repl:visible', { hasText: 'RangeError' }).waitFor();
  });

  test('without VTune, another collector is offered', async () => {
    const wb = workbench();
    await wb.openFile('short.js');
    await wb.command('Heatline: Profile Current File with Collector…');
    await wb.pick('vtune');
    await wb.pick('hotspots');
    await press('Use the precise collector');
    await runRow(/short\.js.*precise/).waitFor();
    await reportOf('short.js');
  });
});

test('an inspector run with much inlined code of unknown line is offered again, precisely', async () => {
  await workbench().openFile('inlines.js');
  await workbench().command('Heatline: Profile Current File with Collector…');
  await workbench().pick(/^\s*inspector/);
  await workbench().notification('inlined code').getByText('Profile Again Precisely').click();
  await runRow(/inlines\.js #2.*precise/).waitFor();
  await reportOf('inlines.js #2');
  await workbench().treeRows('Hot Lines', 'left.js:21').waitFor();
});

describe('the list of runs', () => {
  test('exports a region and saves a renamed run, as files that the explorer compares', async () => {
    const wb = workbench();
    await profile('regions.js');
    await reportOf('regions.js');
    await runRow('checkout').click();
    await runRow('checkout').locator('.codicon-flame').waitFor();

    const exported = join(FOLDER, 'regions-js.cpuprofile');
    await wb.command('Heatline: Export…');
    await wb.pick('.cpuprofile');
    await acceptFileName(exported);
    expect((await report(exported, 'functions')).rows[0].name).toBe('spin');

    await chooseOnRun('regions.js', 'Rename Run…');
    await wb.answer('Rename Run', 'Checkout flow');

    const saved = join(FOLDER, 'Checkout-flow.heatline');
    await chooseOnRun('Checkout flow', 'Save Run As…');
    await wb.pick('Without Sources');
    await acceptFileName(saved);
    expect((await report(saved, 'functions')).rows[0].name).toBe('spin');
    expect((await openRun([saved], { workspaceFolders: [] })).title).toBe('Checkout flow');

    const file = (name: string) =>
      wb.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name });
    await wb.command('View: Show Explorer');
    await wb.menu(file('regions-js.cpuprofile'), 'Open as Profile');
    await tab('Report: regions-js.cpuprofile').waitFor();

    await file('Checkout-flow.heatline').click();
    await file('regions-js.cpuprofile').click({ modifiers: ['ControlOrMeta'] });
    await wb.menu(file('Checkout-flow.heatline'), 'Compare Selected Profiles');
    await tab('Comparison: regions-js.cpuprofile').waitFor();
  });

  test('survives a restart, recovers a recording that was cut off, and deletes it', async () => {
    const wb = workbench();
    await profile('kept.js');
    await reportOf('kept.js');
    await chooseOnRun('kept.js', 'Rename Run…');
    await wb.answer('Rename Run', 'Kept');
    await chooseOnRun('Kept', 'Set as Baseline');
    await runRow(/Kept.*baseline/).waitFor();

    await profile('daemon.js');
    await expect.poll(() => wb.heat('daemon.js')).toHaveProperty('3');
    process.kill(Number(readFileSync(join(FOLDER, 'recorder.pid'), 'utf8')), 'SIGKILL');
    await wb.notification('was cut off').waitFor();

    await wb.reload();
    await runRow(/Kept.*baseline/).waitFor();
    await press('Recover');
    await runRow('daemon.js').waitFor();
    await expect.poll(() => wb.heat('daemon.js')).toHaveProperty('3');

    // A menu loses its row if the list changes while it is open, as it does until the report is up.
    await reportOf('daemon.js');
    await runRow(/daemon.js.* ms/).waitFor();
    await chooseOnRun('daemon.js', 'Delete Run');
    await press('Delete');
    await runRow('daemon.js').waitFor({ state: 'detached' });
    await tab('Report: daemon.js').waitFor({ state: 'detached' });
    await expect.poll(() => workbench().heat('daemon.js')).toEqual({});
  });
});

test('attaches to a process chosen from the list, and leaves it running', async () => {
  const wb = workbench();
  // A free port, not the inspector's usual one, which something else on this machine may hold.
  const { child } = start([process.execPath, '--inspect-port=0', 'running.js'], { cwd: FOLDER });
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
  await wb.treeRows('Hot Lines', 'running.js:3').waitFor();

  await wb.command('Heatline: Stop Profiling');
  await runRow(`running.js (process ${child.pid})`).waitFor();
  await reportOf('running.js');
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
