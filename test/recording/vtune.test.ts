// VTune itself takes no part here: see test/support/vtune for the stand-ins.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import {
  CLI,
  heatline,
  record,
  report,
  ROOT,
  scratchFolder,
  start,
  WORKLOADS,
} from '../support/cli';
import { expectHeatInMix, expectSplit, sharesOf, shellCommand, workload } from '../support/native';
import { TWO_NODES } from '../support/nodes';
import { INTEL_HEADERS, lacks } from '../support/tools';
import { readEvents } from '../support/vtune/resolve-samples.mjs';

const STAND_INS = join(ROOT, 'test', 'support', 'vtune');
const CAN_RUN = !lacks('perf', 'c++', "Intel's headers", "Node's headers");
const NODE = process.execPath;

// The stand-in runs on Node, but must not load the preloads that are meant for the program.
const standInVtune = shellCommand(
  'vtune',
  `STAND_IN_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec "${NODE}" "${STAND_INS}/stand-in-vtune.mjs" "$@"`,
);
const VTUNE = ['--collector', 'vtune', '--vtune-path', standInVtune];
const env = {
  XDG_CACHE_HOME: scratchFolder(),
  STAND_IN_COLLECTOR: join(scratchFolder(), 'collector.so'),
};

const resultOf = (run: string) => run.replace(/heatline$/, 'vtune-result');

/** What the collector library received from the run's one process. */
function eventsOf(run: string) {
  const [file] = readdirSync(resultOf(run)).filter((name) => name.endsWith('.jsonl'));
  return readEvents(join(resultOf(run), file));
}

describe.skipIf(!CAN_RUN)('the vtune collector, with a stand-in for VTune', () => {
  let firstWords: string;

  beforeAll(async () => {
    const source = join(STAND_INS, 'checking-collector.cc');
    const output = env.STAND_IN_COLLECTOR;
    execFileSync('c++', ['-shared', '-fPIC', '-I', INTEL_HEADERS, source, '-o', output]);
    const run = join(scratchFolder(), 'run.heatline');
    const args = ['record', ...VTUNE, '-o', run, '--', NODE, '-p', '1'];
    firstWords = (await heatline(args, { env })).stderr;
  });

  it.each(TWO_NODES)("builds an addon that keeps Intel's rules on Node $major", async (node) => {
    const run = join(scratchFolder(), 'run.heatline');
    const flags = ['--expose-gc', '--compact-on-every-full-gc'];
    const command = [node.path, ...flags, workload('moving.js')];
    const result = await heatline(['record', ...VTUNE, '-o', run, '--', ...command], { env });
    expect(result.status, result.stderr).toBe(0);
    expect(result.stderr).not.toMatch(/Inlining was off|no names or lines/);

    const events = eventsOf(run);
    expect(events.filter(({ fault }) => fault !== null)).toEqual([]);
    expect(events.at(-1).type).toBe('shutdown');
    const byId = new Map(events.map((event) => [event.id, event]));
    const inlined = events.filter(({ name, parent }) => name?.startsWith('mix ') && parent !== 0);
    expect(new Set(inlined.map(({ thread }) => thread)).size).toBeGreaterThanOrEqual(3);
    for (const { file, lines, parent } of inlined) {
      expect(file).toBe(join(WORKLOADS, 'inlined', 'mix.js'));
      expect(lines.filter(({ line }) => line < 16 || line > 20)).toEqual([]);
      expect(byId.get(parent).name).toBe(`hash ${workload('moving.js')}:6:14`);
    }
    // These are compiled a single time, so a second address is a move.
    const once = events.filter(({ name }) => /^once\d+ /.test(name));
    const distinct = (keyOf) => new Set(once.map(keyOf)).size;
    expect(distinct(({ name, address }) => name + address)).toBeGreaterThan(800);
    expect(distinct(({ name }) => name)).toBe(800);

    await expectHeatInMix(run, 'moving.js', 8);
  });

  it('builds the addon once, and measures split.js as 10/30/60 with it', async () => {
    expect(firstWords).toContain(`Building the VTune addon for Node ${process.version}`);
    const run = join(scratchFolder(), 'run.heatline');
    const command = ['--', NODE, join(WORKLOADS, 'split.js')];
    const result = await heatline(['record', ...VTUNE, '-o', run, ...command], { env });
    expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/^-?\d+\n$/) });
    expect(result.stderr).not.toContain('Building');

    const { rows } = await report(run, 'lines');
    expect(rows[0].file).toBe(join(WORKLOADS, 'split.js'));
    expectSplit(rows);
    expect((await report(run, 'callers', ['--function', 'split'])).rows[0].name).toBe('callers');
    expect((await readProfile([run])).run.resultFolder).toBe(resultOf(run));
  });

  it('turns inlining off, and says so, in a Node that has no log', async () => {
    // A script that names Node by its path is out of reach of the flags.
    const script = shellCommand('start', `"${NODE}" "${join(WORKLOADS, 'inlined', 'main.js')}"`);
    const run = await record([script], VTUNE, { env });
    expect((await report(run, 'lines')).warnings.join()).toContain('Inlining was off');
    expect(eventsOf(run).filter(({ fault, parent }) => fault || parent)).toEqual([]);
    await expectHeatInMix(run, 'main.js', 5);
  });

  it('tells files of one base name apart by function, or else leaves them out', async () => {
    const command = [NODE, workload('namesakes.js')];
    const { rows } = await report(await record(command, VTUNE, { env }), 'lines');
    const [a] = sharesOf(rows, ['a/index.js:3', 'b/index.js:3']);
    expect(Math.abs(a - 25)).toBeLessThan(8);

    const oneGroup = { env: { ...env, STAND_IN_ONE_GROUP: '1' } };
    const unsure = await report(await record(command, VTUNE, oneGroup), 'lines');
    expect(unsure.warnings.join()).toContain('which of 2 files named index.js');
    expect(unsure.rows.filter(({ file }) => file.endsWith('index.js'))).toEqual([]);
  });

  it("gives a hardware analysis's events as metrics, and finds a file by its base name", async () => {
    const flags = [...VTUNE, '--vtune-analysis', 'memory-access'];
    const options = { env: { ...env, STAND_IN_ONE_GROUP: '1' } };
    const run = await record([NODE, workload('page-faults.js')], flags, options);
    const hottest = async (...more: string[]) => (await report(run, 'lines', more)).rows[0];
    expect(await hottest()).toMatchObject({ file: workload('page-faults.js'), line: 5 });
    expect(await hottest('--metric', 'MEM_LOAD_RETIRED.L3_MISS')).toMatchObject({ line: 6 });
  });

  it('finds VTune under oneAPI, stops it with its own command and saves the run', async () => {
    const ONEAPI_ROOT = scratchFolder();
    const bin = join(ONEAPI_ROOT, 'vtune', 'latest', 'bin64');
    mkdirSync(bin, { recursive: true });
    copyFileSync(standInVtune, join(bin, 'vtune'));
    const run = join(scratchFolder(), 'run.heatline');
    const args = ['record', '--collector', 'vtune', '-o', run, '--', NODE, workload('endless.js')];
    const { child, output, ended } = start([NODE, CLI, ...args], { env: { ...env, ONEAPI_ROOT } });
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain('spinning');
    child.kill('SIGTERM');
    await ended;
    expect(readdirSync(resultOf(run))).toContain('stopped');
    expect((await report(run, 'lines')).rows[0].line).toBe(4);
  });
});

describe.skipIf(process.platform !== 'linux')('where the vtune collector cannot run', () => {
  async function failure(flags: string[], more = {}, node = NODE) {
    const options = { cwd: scratchFolder(), env: { XDG_CACHE_HOME: scratchFolder(), ...more } };
    const result = await heatline(['record', ...flags, '--', node, '-p', '1'], options);
    expect(result).toMatchObject({ status: 2, stdout: '' });
    expect(readdirSync(options.cwd)).toEqual([]);
    return result.stderr;
  }

  it.skipIf(existsSync('/opt/intel'))('offers another collector without VTune', async () => {
    const bare = { PATH: '', HOME: scratchFolder(), ONEAPI_ROOT: '', VTUNE_PROFILER_DIR: '' };
    expect(await failure(['--collector', 'vtune'], bare)).toMatch(/not on PATH.*perf or precise/);
  });

  it('names a wrong path or analysis', async () => {
    expect(await failure([...VTUNE, '--vtune-path', '/none'])).toContain('no VTune at /none');
    expect(await failure([...VTUNE, '--vtune-analysis', 'gpu'])).toContain('memory-access');
  });

  it('gets as far with --keep-all-tiers', async () => {
    const flags = [...VTUNE, '--keep-all-tiers', '--vtune-path', '/none'];
    expect(await failure(flags)).toContain('no VTune at /none');
  });

  it.skipIf(lacks("Node's headers"))(
    'says what to install without a compiler that works',
    async () => {
      const PATH = scratchFolder();
      symlinkSync(NODE, join(PATH, 'node'));
      expect(await failure(VTUNE, { PATH, CXX: '' })).toMatch(/no C\+\+ compiler.*install g\+\+/);
      const CXX = shellCommand('c++', 'echo "error: too old" >&2; exit 1');
      expect(await failure(VTUNE, { CXX })).toMatch(/could not build.*\(error: too old\); set CXX/);
    },
  );

  it("says how to get Node's headers", async () => {
    const identity = { execPath: '/no/node', version: 'v22.1.0', abi: '127', architecture: 'x64' };
    const standInNode = shellCommand('node', `echo '${JSON.stringify(identity)}'`);
    expect(await failure(VTUNE, {}, standInNode)).toContain('npx node-gyp install 22.1.0');
  });
});
