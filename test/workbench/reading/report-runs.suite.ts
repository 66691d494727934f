import { copyFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { generateProfile } from '../../../scripts/bench/generate-profile';
import { record, WORKLOADS } from '../../support/cli';
import { ReportPage } from '../../support/report-page';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';
import { writeShopProfile } from './shop-profile';

const TEAM = `const { Worker, isMainThread } = require('node:worker_threads');
function inMain() { for (const end = Date.now() + 200; Date.now() < end; ); }
function inRegion() { for (const end = Date.now() + 200; Date.now() < end; ); }
function inWorker() { for (const end = Date.now() + 200; Date.now() < end; ); }
if (isMainThread) {
  inMain();
  console.profile('checkout');
  inRegion();
  console.profileEnd('checkout');
  new Worker(__filename);
} else inWorker();
`;

/** V8 is told when to optimise, so that both tiers get samples however busy the machine is. */
const TIERS = `function twice(x) {
  for (const end = Date.now() + 200; Date.now() < end; ) for (let i = 0; i < 1e4; i++) x ^= i;
  return x;
}
%PrepareFunctionForOptimization(twice);
twice(1);
%OptimizeFunctionOnNextCall(twice);
twice(1);
`;

const EVENTS = [
  'Source File\tSource Line\tINST_RETIRED.ANY\tMEM_LOAD_RETIRED.L1_MISS',
  'shop.js\t2\t900\t10',
  'shop.js\t8\t100\t30',
].join('\n');

const wb = useWorkbench(async () => {
  const inFolder = (name: string) => join(FOLDER, name);
  utimesSync(writeShopProfile(FOLDER, 'before.cpuprofile'), 1, 1);
  writeShopProfile(FOLDER, 'after.cpuprofile', 400, 100);
  generateProfile(inFolder('large.cpuprofile'), { nodes: 5000, samples: 20_000 });
  writeFileSync(inFolder('events.profile.json'), EVENTS);
  writeFileSync(inFolder('empty.heatline'), '');
  writeFileSync(inFolder('team.js'), TEAM);
  writeFileSync(inFolder('tiers.js'), TIERS);
  copyFileSync(await record(['node', inFolder('team.js')]), inFolder('team.heatline'));
  const precise = await record(
    [
      ...['node', '--allow-natives-syntax', '--no-use-osr', '--no-concurrent-recompilation'],
      ...['-r', inFolder('tiers.js'), '-r', join(WORKLOADS, 'precise/deopts.js')],
      join(WORKLOADS, 'natives.js'),
    ],
    ['--collector', 'precise'],
  );
  copyFileSync(precise, inFolder('precise.heatline'));
});
const report = () => new ReportPage(wb());
const rows = (label: string) => expect.poll(() => report().rows(label));
const names = (label: string) => expect.poll(() => report().names(label));
const text = (selector: string) => expect.poll(() => report().frame.locator(selector).innerText());

beforeEach(() => wb().openFile('shop.js'));

describe('what only some runs have', () => {
  it('pages a long table, with few rows in the page', async () => {
    await report().open('large.cpuprofile');
    await report().show('Functions');
    const grid = report().grid('Functions');
    const lastRow = await grid.getAttribute('aria-rowcount');
    expect(Number(lastRow)).toBeGreaterThan(1000);
    await grid.press('End');
    await grid.locator(`.cursor[aria-rowindex="${lastRow}"]`).waitFor();
    expect(await grid.getByRole('row').count()).toBeLessThan(60);
  });

  it('picks threads and regions', async () => {
    await report().open('team.heatline');
    await report().show('Functions');
    await report().filter.fill('name ~ inMain or name ~ inRegion or name ~ inWorker');
    await names('Functions').toHaveLength(3);
    await report().button('All threads').click();
    await report().frame.getByRole('checkbox', { name: /^main/ }).uncheck();
    await names('Functions').toEqual(['inWorker']);
    expect(await report().faults()).toEqual([]);
    await wb().page.keyboard.press('Escape');

    await report().frame.getByLabel('Region').selectOption({ index: 1 });
    // On a busy machine, V8 can log a sample from just before the region after its mark.
    await expect.poll(async () => (await report().names('Functions'))[0]).toBe('inRegion');
  });

  it('shows the tiers, entry points, deoptimisations and states of a precise run', async () => {
    await report().open('precise.heatline');
    await report().show('Functions');
    await report()
      .row('Functions', /twice.*recompiled/)
      .locator('.twistie')
      .click();
    await names('Functions').toContainEqual(expect.stringMatching(/TurboFan|Maglev/));

    await report().show('C++ Entry Points');
    await report().row('C++ entry points', 'JsonParse').click();
    await rows('C++ entry points').toContainEqual(expect.stringContaining('natives.js:6'));
    expect(await report().faults()).toEqual([]);

    await report().show('Deoptimisations');
    await rows('Deoptimisations').toContainEqual(expect.stringMatching(/deopts.js:4 wrong map/));
    expect(await report().faults()).toEqual([]);

    await report().show('Call Tree');
    await report().frame.getByLabel('Show C++').check();
    await report().choose('Bottom-up');
    await names('Call tree').toContainEqual(expect.stringContaining('JsonParse'));

    await report().frame.getByLabel('Stack the timeline').selectOption('state');
    await text('.legend').toContain('JavaScript');
  });

  it('switches the metric, says why a view cannot be made, and gives its tab to the next run', async () => {
    await report().open('events.profile.json');
    await report().show('Call Tree');
    await text('.placeholder').toMatch(/no call stacks/);
    await report().show('Lines');
    await names('Lines').toEqual(['shop.js:2', 'shop.js:8']);
    await report().frame.getByLabel('Metric').selectOption({ index: 1 });
    await names('Lines').toEqual(['shop.js:8', 'shop.js:2']);
    await expect.poll(() => wb().heat('shop.js')).toEqual({ 2: '25%', 8: '75%' });

    await report().open('before.cpuprofile');
    expect(await wb().page.locator('.editor-group-container').count()).toBe(2);
    expect(await wb().page.getByRole('tab', { name: 'Report:' }).count()).toBe(1);
  });
});

describe('a comparison', () => {
  async function compare() {
    await wb().command('Heatline: Compare Runs…');
    for (const name of ['before.cpuprofile', 'after.cpuprofile']) {
      await wb().pick('Choose Files…');
      await wb().pick(name);
    }
    await report().frame.getByRole('heading', { name: 'Faster overall: 20% less time.' }).waitFor();
  }

  it('has verdicts and a flame graph, and follows the threshold, the column and the measure', async () => {
    await compare();
    await report().frame.getByLabel('Only what changed').check();
    await rows('Compared functions').toEqual([
      expect.stringMatching(/^price shop.js:6 540 ms 140 ms −400 ms (0.26× )?faster$/),
      expect.stringMatching(/^parse shop.js:1 350 ms 550 ms \+200 ms (1.57× )?slower$/),
    ]);
    await text('.notes').toContain('run-to-run variation');
    expect(await report().faults()).toEqual([]);

    await report().show('Flame Graph');
    await report().frame.locator('.flame').press('ArrowDown');
    await text('#flame-status').toBe('main Faster 900 ms → 700 ms (−22%)');
    expect(await report().faults()).toEqual([]);

    await report().show('Functions');
    const threshold = report().frame.getByLabel('Threshold');
    await threshold.fill('70');
    await threshold.press('Enter');
    await names('Compared functions').toEqual(['price']);
    await threshold.fill('5');
    await threshold.press('Enter');

    await report().choose('Total');
    await names('Compared functions').toContain('checkout');
    await report().choose('Self');

    await report().show('Files');
    await names('Compared files').toEqual(['shop.js']);
    await report().show('Lines');
    await report().choose('Share');
    await rows('Compared lines').toContainEqual(
      expect.stringMatching(/^shop.js:2 .* 20% 50% \+30%/),
    );
    await expect.poll(async () => (await wb().heat('shop.js'))[2]).toContain('+30');
  });

  it('gives the gutter to whichever report the user turns to', async () => {
    await report().open('events.profile.json');
    await compare();
    await expect.poll(async () => (await wb().heat('shop.js'))[2]).toBe('+200ms');
    await wb().page.getByRole('tab', { name: 'Report:' }).click();
    await expect.poll(() => wb().heat('shop.js')).toEqual({ 2: '90%', 8: '10%' });
  });
});

describe('as the editor of a .heatline file', () => {
  it('shows the run', async () => {
    await wb().openFile('team.heatline');
    await report().frame.getByRole('heading', { name: 'team.heatline' }).waitFor();
    await names('Hottest functions').toContain('inWorker');
  });

  it('says why a file cannot be read', async () => {
    await wb().openFile('empty.heatline');
    await report().button('Try Again').waitFor();
    await text('.placeholder').toContain('empty');
  });
});
