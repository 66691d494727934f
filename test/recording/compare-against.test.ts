import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { lstatSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, heatline, scratchFolder, start } from '../support/cli';

const isWindows = process.platform === 'win32';

/**
 * Goes by the clock, so that a busy machine does not stretch it. A short one can fall in a pause of
 * the sampler, and a run without samples ends the comparison.
 */
const work = (ms: number) => `function work() {
  for (const end = performance.now() + ${ms}; performance.now() < end; ) for (let i = 0; i < 1e4; i++);
}
work();
`;
/** Notes which version ran, in a file outside the project. */
const signs = (version: string) =>
  `require('node:fs').appendFileSync(process.env.LOG, '${version}\\n');\n${work(80)}`;

function write(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Every file with its content and time, those of git too. */
function snapshot(folder: string) {
  return (readdirSync(folder, { recursive: true }) as string[]).sort().map((name) => {
    const stats = lstatSync(join(folder, name));
    return stats.isFile() ? [name, stats.mtimeMs, readFileSync(join(folder, name), 'hex')] : name;
  });
}

/** A repository with one commit, and then edits that are not committed. */
function repository(committed: Record<string, string>, edited: Record<string, string> = {}) {
  const cwd = join(scratchFolder(), 'project');
  const temporary = scratchFolder();
  const log = join(scratchFolder(), 'log');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) => execFileSync('git', [...identity, ...args], { cwd });
  write(cwd, { '.gitignore': 'node_modules\ndist\n.env\n', ...committed });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message', 'First');
  write(cwd, edited);
  const env = { LOG: log, TMPDIR: temporary, TEMP: temporary };
  return {
    cwd,
    env,
    git,
    leftovers: () => readdirSync(temporary),
    logged: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
    compare: (flags: string[], command = ['node', 'app.js'], more = {}) =>
      heatline(['compare', '--max-runs', '2', ...flags, '--', ...command], {
        cwd,
        env: { ...env, ...more },
      }),
  };
}

const HEAD = ['--against', 'HEAD'];

test('finds a slowdown, in the files of the working tree, and touches nothing', async () => {
  const project = repository({ 'app.js': work(60) }, { 'app.js': '// Stashed.' });
  project.git('stash', '--quiet');
  write(project.cwd, { 'app.js': `// Edited.\n${work(300)}`, 'staged.js': '' });
  project.git('add', 'staged.js');
  const before = snapshot(project.cwd);
  const kept = scratchFolder();

  const flags = [...HEAD, '--max-runs', '30', '--json', '--fail-on-regression', '--keep', kept];
  const { status, stdout, stderr } = await project.compare(flags);
  expect(status, stderr).toBe(1);
  expect(stderr).toContain('Round 5 of at most 30');
  const { overall, runs, rows } = JSON.parse(stdout);
  expect(overall).toMatchObject({ verdict: 'slower', conclusive: true, of: 'elapsed time' });
  expect(overall.elapsed.difference).toBeGreaterThan(150);
  expect(overall.cpu.head).toBeGreaterThan(overall.cpu.base);
  expect(runs.inTurns && runs.base < 30).toBe(true);
  const file = join(project.cwd, 'app.js');
  expect(rows[0]).toMatchObject({ name: 'work', file, line: 2, baseLine: 1 });
  expect(snapshot(project.cwd)).toEqual(before);
  expect(project.leftovers()).toEqual([]);

  const side = (name: string) =>
    readdirSync(kept).flatMap((run) => (run.startsWith(name) ? join(kept, run) : []));
  const again = await heatline([
    'compare',
    '--json',
    '--base',
    ...side('base'),
    '--head',
    ...side('head'),
  ]);
  expect(JSON.parse(again.stdout).overall).toEqual(overall);
});

describe('each side runs its own code', () => {
  const expectBothRan = (project: ReturnType<typeof repository>, stderr: string) =>
    expect(project.logged().sort(), stderr).toEqual(['new', 'new', 'old', 'old']);

  test('through a workspace link, also when a dependency follows it', async () => {
    const project = repository(
      { 'app.js': "require('host');", 'packages/lib/index.js': signs('old') },
      { 'packages/lib/index.js': signs('new'), 'node_modules/host/index.js': "require('lib');" },
    );
    symlinkSync(
      join(project.cwd, 'packages/lib'),
      join(project.cwd, 'node_modules/lib'),
      'junction',
    );
    const { stderr } = await project.compare(HEAD, ['node', join(project.cwd, 'app.js')]);
    expectBothRan(project, stderr);
  });

  test('where a local package was installed as a copy', async () => {
    const project = repository(
      {
        'app.js': "require('lib');",
        'package.json': '{ "dependencies": { "lib": "file:lib" } }',
        'lib/package.json': '{}',
        'lib/index.js': signs('old'),
      },
      { 'lib/index.js': signs('new'), 'node_modules/lib/index.js': signs('new') },
    );
    expectBothRan(project, (await project.compare(HEAD)).stderr);
  });

  test('when it is built, and the build reaches none of the files of the user', async () => {
    const build = `const fs = require('node:fs');
      fs.cpSync('src', 'dist', { recursive: true });
      fs.appendFileSync('node_modules/tool/index.js', fs.readFileSync('.env'));`;
    const project = repository(
      { 'src/app.js': signs('old'), 'build.js': build },
      {
        'src/app.js': signs('new'),
        'dist/app.js': signs('stale'),
        'node_modules/tool/index.js': '',
        '.env': '1',
      },
    );
    const before = snapshot(project.cwd);
    const command = ['node', 'dist/app.js'];
    const unbuilt = await project.compare(HEAD, command);
    expect(unbuilt.stderr).toMatch(/git ignores dist.app\.js.*--prepare/);
    const { stderr } = await project.compare([...HEAD, '--prepare', 'node build.js'], command);
    expectBothRan(project, stderr);
    expect(snapshot(project.cwd)).toEqual(before);
  });

  test('when the baseline is a folder, whose link leads into the working tree', async () => {
    const app = { 'app.js': "require('lib');" };
    const project = repository({ ...app, 'lib/index.js': signs('new') });
    const old = scratchFolder();
    write(old, { ...app, 'lib/index.js': signs('old'), 'node_modules/.keep': '' });
    mkdirSync(join(project.cwd, 'node_modules'));
    for (const folder of [old, project.cwd]) {
      symlinkSync(join(project.cwd, 'lib'), join(folder, 'node_modules/lib'), 'junction');
    }
    expectBothRan(project, (await project.compare(['--against', old])).stderr);
  });

  test('or the comparison is refused: a path to the working tree in the code', async () => {
    const project = repository({ 'app.js': 'require(atob(process.env.LIB));', 'lib.js': work(80) });
    const LIB = btoa(join(project.cwd, 'lib.js'));
    const { status, stderr } = await project.compare(HEAD, undefined, { LIB });
    expect(status).toBe(2);
    expect(stderr).toMatch(/The baseline ran .*lib\.js of the working tree/);
  });

  test('or the comparison is refused: a build folder that both share', async () => {
    const OUT = join(scratchFolder(), 'out.js');
    const project = repository({
      'app.js': 'require(process.env.OUT);',
      'build.js': "require('node:fs').copyFileSync('lib.js', process.env.OUT);",
      'lib.js': work(80),
    });
    const flags = [...HEAD, '--prepare', 'node build.js'];
    const { status, stderr } = await project.compare(flags, undefined, { OUT });
    expect(status).toBe(2);
    expect(stderr).toContain('out.js, which both sides build');
  });
});

describe.skipIf(isWindows)('writes nothing through a link that leads out of the project', () => {
  test('where a committed folder has become one', async () => {
    const project = repository({ 'app.js': work(80), 'vendor/lib.js': '// Precious.' });
    const outside = join(scratchFolder(), 'vendor');
    renameSync(join(project.cwd, 'vendor'), outside);
    symlinkSync(outside, join(project.cwd, 'vendor'));
    const before = snapshot(outside);
    const { status, stderr } = await project.compare(HEAD);
    expect(status, stderr).toBe(0);
    expect(snapshot(outside)).toEqual(before);
  });

  test('where the baseline has one in place of a folder of the working tree', async () => {
    const outside = scratchFolder();
    const theirs = { '.env': 'theirs', 'data.txt': 'theirs', 'package.json': '{}' };
    write(outside, theirs);
    const project = repository({ 'app.js': work(80) });
    symlinkSync(outside, join(project.cwd, 'config'));
    project.git('add', '.');
    project.git('commit', '--quiet', '--no-gpg-sign', '--message', 'Link');
    project.git('rm', '--quiet', 'config');
    const names = [...Object.keys(theirs), 'node_modules/a/index.js'];
    write(join(project.cwd, 'config'), Object.fromEntries(names.map((name) => [name, '{}'])));
    const before = snapshot(outside);

    expect((await project.compare([...HEAD, '--share', 'config/data.txt'])).stderr).toContain(
      'In the baseline, config is no folder of the project',
    );
    for (const flags of [[], ['--share', 'config', '--share', 'config']]) {
      const { status, stderr } = await project.compare([...HEAD, ...flags]);
      expect(status, stderr).toBe(0);
    }
    expect(snapshot(outside)).toEqual(before);
  });
});

test('keeps the rounds before one that fails, and does not mix them with later ones', async () => {
  const fails = "process.exitCode = Number(require('node:fs').statSync(process.env.LOG).size > 8);";
  const project = repository({ 'app.js': signs('run') + fails });
  const kept = scratchFolder();
  const { stderr } = await project.compare([...HEAD, '--keep', kept]);
  expect(stderr).toContain('failed with exit code 1; it had worked before');
  expect(readdirSync(kept).sort()).toEqual(['base-1.heatline', 'head-1.heatline']);
  const again = await project.compare([...HEAD, '--keep', kept]);
  expect(again.stderr).toContain('base-1.heatline is of an earlier comparison');
});

test.skipIf(isWindows)('stops after one round of a command that runs no Node', async () => {
  const { stdout, stderr } = await repository({}).compare(HEAD, ['true']);
  expect(stdout).toMatch(/^No verdict/);
  expect(stderr).toContain('until a run turned out incomplete');
  expect(stderr).not.toContain('Round 2');
});

test('a new benchmark can be shared, and a changed lock file is said', async () => {
  const project = repository(
    { 'lib.js': signs('old'), 'package-lock.json': '1' },
    { 'lib.js': signs('new'), 'package-lock.json': '2', 'app.js': "require('./lib');" },
  );
  expect((await project.compare(HEAD)).stderr).toMatch(/has no app\.js.*--share/);
  const { stdout } = await project.compare([...HEAD, '--share', 'app.js', '--markdown']);
  expect(project.logged()).toContain('old');
  expect(stdout).toMatch(/^\*\*Inconclusive/);
  expect(stdout).toMatch(/\| elapsed time \|.*\n\| CPU time \|/);
  expect(stdout).toContain('package-lock.json differs between the sides');
  expect(stdout).toContain('up to the limit of 2 runs a side');
});

test.skipIf(isWindows).each([
  ['while it prepares', ['--prepare', 'node app.js']],
  ['while it records', []],
])('cleans up after Ctrl-C %s', async (_, flags) => {
  const app = "require('node:fs').appendFileSync(process.env.LOG, `${process.pid}\\n`);";
  const project = repository({ 'app.js': `${app} setInterval(() => {}, 1000);` });
  const command = [process.execPath, CLI, 'compare', ...HEAD, ...flags, 'node', 'app.js'];
  const { child, ended } = start(command, project);
  await expect.poll(project.logged, { timeout: 30_000 }).toHaveLength(1);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 130, stdout: '' });
  expect(project.leftovers()).toEqual([]);
  const state = `/proc/${project.logged()[0]}/stat`;
  expect(existsSync(state) && !readFileSync(state, 'utf8').includes(') Z')).toBe(false);
});

test.each([
  [['--against', 'no-such-branch'], '', /neither a commit .* nor a folder/],
  [HEAD, "throw new TypeError('no luck');", /working tree failed .*\(TypeError: no luck\)/],
  [[...HEAD, '--prepare', 'exit 3'], '', /Preparing the baseline failed with exit code 3/],
  [[...HEAD, '--max-time', '1'], 'setInterval(() => {}, 1000);', /did not end within 1 s/],
  [[...HEAD, '--share', '..'], '', /cannot be shared/],
])('answers %j with one sentence and status 2', async (flags, edited, sentence) => {
  const project = repository({ 'app.js': work(10) }, { 'app.js': edited });
  const { status, stdout, stderr } = await project.compare([...flags, '--fail-on-regression']);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr.trim().split('\n').at(-1)).toMatch(sentence);
  expect(project.leftovers()).toEqual([]);
});

describe('saved runs', () => {
  const sides = (base: string, head: string) => ['compare', '--base', base, '--head', head];

  test.skipIf(isWindows)(
    'get no verdict if one was stopped, even if it exited with 0',
    async () => {
      const cwd = scratchFolder();
      write(cwd, {
        'app.js': `process.on('SIGINT', () => process.exit(0));
        console.log('ready');
        setTimeout(() => {}, Number(process.argv[2]));`,
      });
      const record = (run: string, ms: string) =>
        start([process.execPath, CLI, 'record', '-o', run, 'node', 'app.js', ms], { cwd });
      await record('base', '0').ended;
      const stopped = record('head', '60000');
      await expect.poll(() => stopped.output.stdout, { timeout: 30_000 }).toContain('ready');
      stopped.child.kill('SIGINT');
      await stopped.ended;
      const result = await heatline([...sides('base', 'head'), '--fail-on-regression'], { cwd });
      expect(result.status).toBe(2);
      expect(result.stdout).toMatch(/^No verdict.*\nThe current run was stopped before its end/);
    },
  );

  test('of another tool are compared by function if the file was edited, and not if cut off', async () => {
    const cwd = scratchFolder();
    const profile = (name: string, text: string) => {
      write(cwd, { 'app.js': text });
      execFileSync(process.execPath, ['--cpu-prof', '--cpu-prof-name=new', 'app.js'], { cwd });
      renameSync(join(cwd, 'new'), join(cwd, name));
    };
    profile('base', `'use strict';\n${work(400)}`);
    profile('head', `${'// A comment.\n'.repeat(8)}'use strict';\n${work(100)}`);
    const json = async (...args: string[]) =>
      JSON.parse((await heatline([...args, '--json'], { cwd })).stdout);

    const lines = await json(...sides('base', 'head'), '--table', 'lines');
    expect(lines.rows.filter(({ file }) => file.endsWith('app.js'))).toEqual([]);
    expect(lines.warnings.join()).toContain('Baseline: The text of app.js is not what ran');
    const functions = await json(...sides('base', 'head'));
    expect(functions.rows[0]).toMatchObject({ name: 'work', verdict: 'faster' });

    const whole = readFileSync(join(cwd, 'base'), 'utf8');
    write(cwd, { cut: whole.slice(0, whole.indexOf('"timeDeltas"') + 60) });
    expect((await json(...sides('base', 'cut'))).overall).toMatchObject({
      verdict: 'same',
      conclusive: false,
      withheld: ['The current run is cut off or lacks a part.'],
    });
  });
});
