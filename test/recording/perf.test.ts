import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { userCacheFolder } from '../../src/formats/io/file-cache';
import { readProfile } from '../../src/formats/read-profile';
import { Tier } from '../../src/model/profile';
import {
  CLI,
  DENSELY,
  heatline,
  record,
  report,
  scratchFolder,
  start,
  WORKLOADS,
} from '../support/cli';
import { expectHeatInMix, expectSplit, sharesOf, shellCommand, workload } from '../support/native';
import { NODES, TWO_NODES } from '../support/nodes';
import { lacks } from '../support/tools';
import { tracksOf } from '../support/tracks';

const PERF = ['--collector', 'perf'];
const NODE = process.execPath;
const NEWEST = NODES.at(-1)!.path;

/** Huge pages make one fault of 512. */
const HUGE_PAGES = '/sys/kernel/mm/transparent_hugepage/enabled';
const hasSmallPages = () =>
  !existsSync(HUGE_PAGES) || !readFileSync(HUGE_PAGES, 'utf8').includes('[always]');

/** Folders that a recording must leave empty. The cache of symbols is meant to stay. */
function cleanPlaces() {
  const [cwd, HOME, TMPDIR] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const leftovers = () => [cwd, HOME, TMPDIR].flatMap((folder) => readdirSync(folder));
  return { cwd, env: { HOME, TMPDIR, XDG_CACHE_HOME: userCacheFolder(process.env) }, leftovers };
}

async function failure(flags: string[], env = {}) {
  const places = cleanPlaces();
  const options = { cwd: places.cwd, env: { ...places.env, ...env } };
  const result = await heatline(['record', ...PERF, ...flags, '--', NODE, '-p', '1'], options);
  expect(result).toMatchObject({ status: 2, stdout: '' });
  expect(result.stderr.trim().split('\n')).toHaveLength(1);
  expect(places.leftovers()).toEqual([]);
  return result.stderr;
}

describe.skipIf(lacks('perf'))('the perf collector', () => {
  it.each(TWO_NODES)(
    'tells the storing line from the computing one on Node $major',
    async (node) => {
      const places = cleanPlaces();
      const events = ['--event', 'page-faults', '--event', 'cpu-clock'];
      const run = await record(
        [node.path, workload('page-faults.js')],
        [...PERF, ...events],
        places,
      );
      expect(places.leftovers()).toEqual([]);

      const profile = await readProfile([run]);
      expect(profile.measurements[0].metrics).toMatchObject([
        { name: 'page-faults', unit: 'count', separateSamples: true },
        { name: 'cpu-clock', unit: 'ms', separateSamples: true },
      ]);
      const [computing] = (await report(run, 'lines', ['--metric', 'cpu-clock'])).rows;
      expect(computing.line).toBe(5);
      expect(computing.selfMs).toBeCloseTo(computing.selfSamples);
      const [storing] = (await report(run, 'lines')).rows;
      expect(storing.line).toBe(6);
      expect(storing.selfSamples).toBeGreaterThan(hasSmallPages() ? 3000 : 0);

      // A fault is exact, so the instruction that it names is the store itself.
      const listing = await heatline(['annotate', run, storing.file, '--assembly', '6']);
      const hottest = listing.stdout.split('\n').filter((line) => /^ *\d\d+%.*┊/.test(line));
      expect(hottest).not.toEqual([]);
      hottest.forEach((line) => expect(line).toMatch(/mov +\[.*\], /));
    },
  );

  it('measures split.js as 10/30/60, with cpu-clock by default', async () => {
    const run = await record([NODE, join(WORKLOADS, 'split.js'), '301'], [...PERF, ...DENSELY]);
    const { rows } = await report(run, 'lines');
    expectSplit(rows);

    const callers = await report(run, 'callers', ['--function', 'split']);
    expect(callers.rows[0].name).toBe('callers');
    const profile = await readProfile([run]);
    expect(profile.measurements[0].metrics.map(({ name }) => name)).toEqual(['cpu-clock']);
    // Only sampled code is kept, and every sample lies within its code.
    const { code, codeOffset } = tracksOf(profile).find(({ name }) => name === 'main')!.samples;
    expect(new Set(code!.filter((index) => index >= 0)).size).toBe(profile.codes.length);
    expect(
      code!.every(
        (index, row) => index < 0 || codeOffset![row] < profile.codes[index].bytes.length,
      ),
    ).toBe(true);
  });

  it('keeps inlined code on its own lines', async () => {
    const run = await record([NEWEST, '--expose-gc', workload('moving.js')], PERF);
    await expectHeatInMix(run, 'moving.js', 8);
  });

  it('resolves an address by the code that was there at the time', async () => {
    const flags = ['--expose-gc', '--no-compilation-cache'];
    const run = await record([NODE, ...flags, workload('generations.js')], PERF);
    const places = [0, 1, 2, 3, 4, 5].map((number) => `generation${number}.js:2`);
    const shares = sharesOf((await report(run, 'lines')).rows, places);
    expect(Math.min(...shares)).toBeGreaterThan(5);
    const { codes } = await readProfile([run]);
    const overlap = (a, b) => a.address <= b.address && b.address < a.address + a.bytes.length;
    expect(codes.some((a) => codes.some((b) => a !== b && overlap(a, b)))).toBe(true);
  });

  it('names the C++ that JavaScript called', async () => {
    const script = 'for (let i = 0; i < 40; i++) JSON.parse(`[${"{},".repeat(5e4)}0]`)';
    const { rows } = await report(await record([NODE, '-e', script], PERF), 'entry-points');
    expect(rows[0].name).toBe('Builtin_JsonParse');
  });

  it('follows workers and forks under npm, and leaves npm out', async () => {
    const cwd = scratchFolder();
    const scripts = { start: `node "${workload('family.js')}"` };
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts }));
    const env = { npm_config_update_notifier: 'false' };
    const profile = await readProfile([await record(['npm', 'start'], PERF, { cwd, env })]);
    const { threads, stacks, frames } = profile;
    expect(readdirSync(cwd)).toEqual(['package.json']);
    expect(new Set(threads.map((thread) => thread.process))).toEqual(new Set(['family.js']));
    const isSpinning = (stack: number) => frames.line[stacks.frame[stack]] === 6;
    const spinning = tracksOf(profile).filter(
      ({ samples }) => samples.stack.filter(isSpinning).length > 20,
    );
    expect(spinning.map(({ name }) => name.split(' ')[0]).sort()).toEqual([
      'main',
      'main',
      'worker',
      'worker',
    ]);
  });

  it("leaves the program's input, output, environment and exit code alone", async () => {
    const script = `
      const input = require('fs').readFileSync(0, 'utf8');
      console.log(input, process.env['odd.name'], require('fs').readdirSync('.'));
      console.error('complaint');
      process.exitCode = 7;`;
    const output = join(scratchFolder(), 'run.heatline');
    const result = await heatline(['record', ...PERF, '-o', output, '--', NODE, '-e', script], {
      cwd: scratchFolder(),
      env: { 'odd.name': 'kept' },
      input: 'typed',
    });
    expect(result).toMatchObject({ status: 7, stdout: 'typed kept []\n' });
    expect(result.stderr.replace(/^heatline: .*\n/gm, '')).toBe('complaint\n');
  });

  it('saves the run on Stop, with the code that was compiled last', async () => {
    const places = cleanPlaces();
    const run = join(scratchFolder(), 'run.heatline');
    const command = [NODE, CLI, 'record', ...PERF, '-o', run, '--', NODE, workload('endless.js')];
    const { child, output, ended } = start(command, places);
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain('spinning');
    child.kill('SIGINT');
    expect((await ended).status).toBe(130);
    expect(places.leftovers()).toEqual([]);

    expect((await report(run, 'lines')).rows[0].line).toBe(4);
    const { codes, functions } = await readProfile([run]);
    const compiled = codes.map((code) => [functions.name[code.function], code.tier]);
    expect(compiled).toContainEqual(['spin', Tier.TurboFan]);
  });

  it('can be recovered after the recorder was killed', async () => {
    const { cwd, env } = cleanPlaces();
    const command = [NODE, CLI, 'record', ...PERF, '--', NODE, workload('endless.js')];
    const { child, output, ended } = start(command, { cwd, env });
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain('spinning');
    child.kill('SIGKILL');
    await ended;

    const [folder] = readdirSync(env.TMPDIR);
    const run = join(cwd, 'run.heatline');
    const recover = async () =>
      (await heatline(['recover', folder, '-o', run], { cwd: env.TMPDIR })).stderr;
    // perf finishes its file a moment after the recorder has gone.
    await expect.poll(recover, { timeout: 60_000 }).toContain('Saved');
    expect((await report(run, 'lines')).rows[0].line).toBe(4);
  });

  it("lets the program's own Ctrl-C handler finish", async () => {
    const script = `
      const timer = setInterval(() => {}, 1000);
      process.on('SIGINT', () => setTimeout(() => { console.log('tidied'); clearInterval(timer); }, 300));
      console.log('ready');`;
    const run = join(scratchFolder(), 'run.heatline');
    const args = [CLI, 'record', ...PERF, '-o', run, '--', NODE, '-e', script];
    const child = spawn(NODE, args, { detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    let stdout = '';
    child.stdout.on('data', (text) => (stdout += text));
    await expect.poll(() => stdout, { timeout: 60_000 }).toBe('ready\n');
    // A terminal signals the whole process group.
    process.kill(-child.pid!, 'SIGINT');
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(stdout).toBe('ready\ntidied\n');
    expect(existsSync(run)).toBe(true);
  });

  it('names an event that does not exist', async () => {
    expect(await failure(['--event', 'cpu-clock,cache-mises'])).toMatch(
      /no event named "cache-mises".*perf list/,
    );
  });

  // perf itself would take cpu-clock for cycles without a word.
  it
    .skipIf(['cpu', 'cpu_core'].some((unit) => existsSync(`/sys/devices/${unit}`)))
    .each(['cycles', 'cache-misses'])(
    'says that a machine without counters cannot sample %s',
    async (event) => {
      expect(await failure(['--event', event])).toContain(`This machine cannot sample ${event} `);
    },
  );
});

describe.skipIf(process.platform !== 'linux')('where perf cannot run', () => {
  it('says what to install', async () => {
    expect(await failure([], { PATH: scratchFolder() })).toMatch(/not on PATH; install linux-perf/);
  });

  it('does not let perf drop the kernel from an event in silence', async () => {
    const standIn = shellCommand('perf', 'case "$*" in *evlist*) echo heatline_0:u;; esac');
    const PATH = dirname(standIn) + delimiter + process.env.PATH;
    expect(await failure(['--event', 'cs'], { PATH })).toContain('no permission to sample cs;');
  });

  it.each([
    [
      'Error:\nConsider adjusting /proc/sys/kernel/perf_event_paranoid setting\nIgnore mlock limit after perf_event_mlock_kb',
      /no permission to sample cpu-clock; run "sudo sysctl/,
    ],
    ['WARNING: perf not found for kernel 6.8.0-45', /not installed for the running kernel/],
    [
      'Error:\nSomething new went wrong.',
      /could not sample cpu-clock \(Something new went wrong\)/,
    ],
  ])('explains a stand-in perf that says %j', async (words, message) => {
    const standIn = shellCommand('perf', `echo '${words}' >&2; exit 255`);
    const PATH = dirname(standIn) + delimiter + process.env.PATH;
    expect(await failure([], { PATH })).toMatch(message);
  });
});
