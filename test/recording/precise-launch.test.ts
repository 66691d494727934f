import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { FunctionKind, type Profile } from '../../src/model/profile';
import { CLI, heatline, record, ROOT, scratchFolder, start, WORKLOADS } from '../support/cli';
import { NODES } from '../support/nodes';

const PRECISE = ['--collector', 'precise'];
const SPIN = 'function spin(ms) { const end = Date.now() + ms; while (Date.now() < end); }\n';
const isPosix = process.platform !== 'win32';

function project(files: Record<string, string>) {
  const folder = scratchFolder("heatline it's 100% ");
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const profileOf = async (command: string[], options = {}) =>
  readProfile([await record(command, PRECISE, options)]);

/** The milliseconds of the samples whose innermost function passes the test. */
function timeIn({ measurements, stacks, frames }: Profile, isWanted: (func: number) => boolean) {
  let total = 0;
  for (const { samples } of measurements[0].tracks) {
    samples.stack.forEach((stack, row) => {
      total += isWanted(frames.function[stacks.frame[stack]]) ? samples.values[0]![row] : 0;
    });
  }
  return total;
}
const timeOf = (profile: Profile, name: string) =>
  timeIn(profile, (func) => profile.functions.name[func] === name);
const processesOf = ({ threads }: Profile) => [...new Set(threads.map((t) => t.process))];

describe.each(NODES)('on Node $major', ({ path: node, major }) => {
  const isOldestOrNewest = major === 20 || major === 26 || NODES.length < 3;
  const env = { PATH: dirname(node) + delimiter + process.env.PATH };

  test.runIf(isOldestOrNewest)('every kind of child is recorded, and none can tell', async () => {
    const [cwd, TMPDIR] = [project({}), project({})];
    const run = join(scratchFolder(), 'run.heatline');
    const command = [node, '--pending-deprecation', join(WORKLOADS, 'precise', 'family.js')];
    const options = { cwd, env: { ...env, TMPDIR } };
    const [plain, recorded] = await Promise.all([
      start(command, options).ended,
      heatline(['record', ...PRECISE, '-o', run, '--', ...command], options),
    ]);
    expect(recorded.stdout).toBe(plain.stdout);
    expect(recorded.stderr.replace(/^heatline: .*\n/gm, '')).toBe(plain.stderr);
    expect(readdirSync(cwd)).toEqual([]);
    expect(readdirSync(TMPDIR, { recursive: true }).join()).not.toMatch(/\.log|deopts/);

    const profile = await readProfile([run]);
    const members = plain.stdout.match(/^\w+/gm)!;
    expect(members).toHaveLength(7);
    expect(members.filter((member) => timeOf(profile, member) === 0)).toEqual([]);
    expect(profile.threads.map(({ name }) => name).sort()).toEqual([
      ...Array(6).fill('main'),
      'worker 1 (family.js)',
      'worker 2 (family.js)',
    ]);
    expect(processesOf(profile)).toEqual(['family.js']);
    expect(profile.scripts.map(({ url }) => url).join()).not.toContain('heatline-log-preload');
    expect(profile.run.nodeVersion).toMatch(`v${major}.`);
    expect(profile.run.nodeFlags).toContain('--pending-deprecation');
  });

  test('`node --test` is recorded in its test files', async () => {
    const cwd = project({ 'a.test.js': `${SPIN}require('node:test')('a', () => spin(150));` });
    expect(timeOf(await profileOf([node, '--test'], { cwd, env }), 'spin')).toBeGreaterThan(40);
  });

  test('a waiting program is idle', async () => {
    const program = `${SPIN}let n = 0; const t = setInterval(() => { spin(5); if (++n > 5) clearInterval(t); }, 100)`;
    const profile = await profileOf([node, '--eval', program]);
    const idle = timeIn(profile, (func) => profile.functions.kind[func] === FunctionKind.Idle);
    expect(idle).toBeGreaterThan(350);
    expect(timeOf(profile, 'spin')).toBeLessThan(idle / 2);
  });
});

test('an npm script is recorded without npm, with the exit code and NODE_OPTIONS', async () => {
  const cwd = project({
    'package.json': JSON.stringify({ scripts: { start: 'node app.js' } }),
    'app.js': `${SPIN}spin(150); process.exit(process.title === 'mine' ? 7 : 1)`,
  });
  const run = join(scratchFolder(), 'run.heatline');
  const args = ['record', ...PRECISE, '-o', run, '--', 'npm', 'start'];
  expect((await heatline(args, { cwd, env: { NODE_OPTIONS: '--title=mine' } })).status).toBe(7);
  const profile = await readProfile([run]);
  expect(processesOf(profile)).toEqual(['app.js']);
  expect(timeOf(profile, 'spin')).toBeGreaterThan(40);
});

describe('a program with limited permissions', () => {
  const limit = NODES[0].major < 22 ? '--experimental-permission' : '--permission';
  const cwd = project({ 'app.js': `${SPIN}spin(150)` });
  const args = [limit, `--allow-fs-read=${cwd}`, 'app.js'];

  test('runs and is recorded', async () => {
    const profile = await profileOf([process.execPath, ...args], { cwd });
    expect(timeOf(profile, 'spin')).toBeGreaterThan(40);
  });

  test.runIf(isPosix)('is recorded when a script starts it', async () => {
    const profile = await profileOf(['sh', '-c', 'true && node "$@"', 'sh', ...args], { cwd });
    expect(timeOf(profile, 'spin')).toBeGreaterThan(40);
  });

  test('runs under the inspector too, whose run says why it is empty', async () => {
    const profile = await readProfile([
      await record([process.execPath, ...args], ['--collector', 'inspector'], { cwd }),
    ]);
    expect(profile.warnings).toContainEqual(expect.stringContaining('--permission'));
  });
});

test('vitest is recorded in its workers', async () => {
  const cwd = project({ 'a.test.js': `${SPIN}test('a', () => spin(200));` });
  const vitest = join(ROOT, 'node_modules', 'vitest', 'vitest.mjs');
  const command = [process.execPath, vitest, 'run', '--globals', '--pool=threads'];
  expect(timeOf(await profileOf(command, { cwd }), 'spin')).toBeGreaterThan(50);
});

test.runIf(isPosix)('a `node` that a program puts first on the PATH is recorded', async () => {
  const cwd = project({
    'app.js': `${SPIN}spin(150)`,
    'yarn.js': `process.env.PATH = __dirname + '/bin:' + process.env.PATH;
      require('node:child_process').execSync('node app.js');`,
  });
  mkdirSync(join(cwd, 'bin'));
  symlinkSync(NODES.at(-1)!.path, join(cwd, 'bin', 'node'));
  const profile = await profileOf([process.execPath, 'yarn.js'], { cwd });
  expect(processesOf(profile)).toEqual(['app.js']);
  expect(profile.run.nodeVersion).toMatch(`v${NODES.at(-1)!.major}.`);
});

test.runIf(isPosix)('a `node` without the flags is refused before it starts', async () => {
  const standIn = join(scratchFolder(), 'node');
  writeFileSync(standIn, '#!/bin/sh\necho 11.3.0 /stand-in/node\n', { mode: 0o755 });
  const result = await heatline(['record', ...PRECISE, '--', standIn, 'app.js'], {
    cwd: project({}),
  });
  expect(result).toMatchObject({ status: 2, stdout: '' });
  expect(result.stderr).toContain("does not take V8's logging flags");
});

test.runIf(isPosix)('a program that is stopped while it waits was idle until then', async () => {
  const run = join(scratchFolder(), 'run.heatline');
  const program = "console.log('ready'); setTimeout(() => {}, 60_000)";
  const command = ['record', ...PRECISE, '-o', run, '--', process.execPath, '--eval', program];
  const { child, output, ended } = start([process.execPath, CLI, ...command]);
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toContain('ready');
  await delay(1000);
  child.kill('SIGTERM');
  await ended;
  expect(timeOf(await readProfile([run]), '(idle)')).toBeGreaterThan(400);
});

describe.runIf(isPosix)('a program stuck in a loop', () => {
  async function startStuck() {
    const TMPDIR = scratchFolder();
    const run = join(scratchFolder(), 'run.heatline');
    const program = `${SPIN}spin(300); require('node:fs').writeSync(1, process.pid + '\\n'); spin(60_000)`;
    const command = ['record', ...PRECISE, '-o', run, '--', process.execPath, '--eval', program];
    const recorder = start([process.execPath, CLI, ...command], { env: { TMPDIR } });
    await expect.poll(() => recorder.output.stdout, { timeout: 30_000 }).toContain('\n');
    return { ...recorder, run, TMPDIR, pid: parseInt(recorder.output.stdout) };
  }

  test('has live heat, which Stop keeps', async () => {
    const { child, ended, run, TMPDIR } = await startStuck();
    let live: number;
    try {
      const files = readdirSync(TMPDIR, { recursive: true }) as string[];
      const folder = join(TMPDIR, dirname(files.find((file) => file.endsWith('.log'))!));
      live = timeOf(await readProfile([folder]), 'spin');
    } finally {
      child.kill('SIGTERM');
    }
    await ended;
    expect(live).toBeGreaterThan(100);
    expect(timeOf(await readProfile([run]), 'spin')).toBeGreaterThanOrEqual(live - 1);
  });

  test('loses nothing when it is killed', async () => {
    const { ended, run, pid } = await startStuck();
    process.kill(pid, 'SIGKILL');
    expect((await ended).status).toBe(137);
    expect(timeOf(await readProfile([run]), 'spin')).toBeGreaterThan(100);
  });
});
