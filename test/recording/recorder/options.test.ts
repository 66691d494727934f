import { chmodSync, cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import type { Profile } from '../../../src/model/profile';
import { ROOT, scratchFolder, start, WORKLOADS } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { lacks } from '../../support/tools';
import { EVERYDAY_COLLECTORS, isWindows, launch, msIn, project, recorderWith } from './support';
import { tracksOf } from '../../support/tracks';

const newest = NODES.at(-1)!;
const processesOf = ({ threads }: Profile) => [...new Set(threads.map((t) => t.process))];

// Each collector gets one end of the range of Nodes: all of them share the way in.
test.each([
  ['inspector', NODES[0]],
  ['auto', newest],
])('under %s, every way of giving options works as in a plain run', async (collector, node) => {
  const cwd = project({});
  cpSync(join(WORKLOADS, 'options'), cwd, { recursive: true });
  const env = { PATH: dirname(node.path) + delimiter + process.env.PATH };
  const command = ['node', 'every-way.js'];
  const plain = await start(command, { cwd, env }).ended;
  const { stdout, profile } = await recorderWith(collector).recordIn(cwd, command, [], env);
  expect(plain.stdout).toContain('envFile {"setup":true');
  expect(stdout).toBe(plain.stdout);
  expect(stdout.match(/^\w+/gm)!.filter((name) => msIn(profile, name) === 0)).toEqual([]);
  expect(profile.warnings).toEqual([]);
  expect(profile.scripts.map(({ url }) => url).join()).not.toContain('preload.js');
});

test("an .npmrc's options hold, and its script is recorded", async () => {
  const cwd = project({
    '.npmrc': 'node-options=--title=mine',
    'package.json': JSON.stringify({ scripts: { start: 'node app.js' } }),
    'app.js': `work('app', 50); console.log(process.title);`,
  });
  const { stdout, profile } = await recorderWith('auto').recordIn(cwd, ['npm', '-s', 'start']);
  expect(stdout).toBe('mine\n');
  expect(processesOf(profile)).toEqual(['app.js']);
});

test('permissions that come from an environment file let the program start', async () => {
  const limit = NODES[0].major < 22 ? '--experimental-permission' : '--permission';
  const cwd = project({
    'app.js': `console.log(process.permission.has('child'));`,
    'main.js': `const { execSync, execFileSync } = require('node:child_process');
      execFileSync('node', ['--env-file=limits.env', 'app.js'], { stdio: 'inherit' });
      if (process.platform !== 'win32') execSync('node --env-file limits.env app.js');`,
  });
  writeFileSync(join(cwd, 'limits.env'), `NODE_OPTIONS='${limit} --allow-fs-read="${cwd}"'`);
  const result = await recorderWith('inspector').recordIn(cwd, ['node', 'main.js']);
  expect(result).toMatchObject({ status: 0, stdout: 'false\n' });
  expect(result.profile.warnings).toEqual([
    expect.stringMatching(/^app\.js is not in this run, because it ran under --permission/),
  ]);
});

test.skipIf(isWindows || NODES.length < 2)(
  "a version manager's choice of Node holds in every folder",
  async () => {
    const cwd = project({
      'app.js': `work('app', 50); console.log(process.version);`,
      'new/x': '',
    });
    // Stands in for asdf or Volta. Like them, it falls back on the next `node` on the PATH.
    const standIn = scratchFolder();
    const script = `#!/bin/sh
      [ -e node ] && exec ./node "$@"
      PATH=$(echo "$PATH" | sed 's|${standIn}:||') exec node "$@"`;
    writeFileSync(join(standIn, 'node'), script, { mode: 0o755 });
    symlinkSync(newest.path, join(cwd, 'new', 'node'));
    const env = { PATH: [standIn, dirname(process.execPath), process.env.PATH].join(delimiter) };
    const command = ['sh', '-c', 'node app.js && cd new && node ../app.js'];
    const { stdout, profile } = await recorderWith('auto').recordIn(cwd, command, [], env);
    expect(stdout.match(/\d+(?=\.\d+\.)/g)!.map(Number)).toEqual([NODES[0].major, newest.major]);
    expect(tracksOf(profile).filter(({ samples }) => msIn(profile, 'app', [samples]))).toHaveLength(
      2,
    );
  },
);

test.runIf(process.platform === 'linux')('a Node that nothing reaches is named', async () => {
  const cwd = project({ 'hidden.js': 'setTimeout(() => {}, 2000);' });
  const command = ['env', '-i', process.execPath, 'hidden.js'];
  const { profile } = await recorderWith('auto').recordIn(cwd, command);
  expect(profile.warnings).toContainEqual(expect.stringMatching(/^hidden\.js is not in this run/));
});

describe.runIf(process.getuid?.() === 0)('after a drop of privileges', () => {
  const NOBODY = 65534;

  test.skipIf(lacks('setpriv'))('setpriv finds the real `node`', async () => {
    const cwd = project({});
    chmodSync(cwd, 0o755);
    cpSync(process.execPath, join(cwd, 'node'));
    const command = ['setpriv', `--reuid=${NOBODY}`, 'node', '-p', 'process.getuid() + ""'];
    const env = { PATH: cwd + delimiter + process.env.PATH };
    const result = await recorderWith('auto').recordIn(cwd, command, [], env);
    expect(result).toMatchObject({ status: 0, stdout: `${NOBODY}\n` });
  });

  test.each(EVERYDAY_COLLECTORS)(
    'children and workers start under %s, though Heatline is closed to them',
    async (collector) => {
      const home = scratchFolder();
      cpSync(join(ROOT, 'dist'), join(home, 'dist'), { recursive: true });
      const say = `require('node:fs').writeSync(1, require('node:path').basename(__filename) + ' ');`;
      const cwd = project({
        'by-option.js': say,
        'forked.js': say,
        'in-shell.js': say,
        'worker.js': say,
        'main.js': `const { execSync, spawnSync } = require('node:child_process');
          const stdio = 'inherit';
          spawnSync('node', ['by-option.js'], { stdio, uid: ${NOBODY} });
          process.setgid(${NOBODY});
          process.setuid(${NOBODY});
          spawnSync(process.execPath, ['forked.js'], { stdio });
          execSync('node in-shell.js', { stdio });
          new (require('node:worker_threads').Worker)('./worker.js');`,
      });
      chmodSync(cwd, 0o755);
      // The tests' own Node may lie in a home folder.
      cpSync(process.execPath, join(cwd, 'node'));
      const flags = ['--collector', collector, '-o', 'run.heatline'];
      const cli = [process.execPath, join(home, 'dist', 'cli.js'), 'record', ...flags];
      const env = { PATH: cwd + delimiter + process.env.PATH };
      const result = await launch([...cli, '--', 'node', 'main.js'], { cwd, env }).ended;
      expect(result).toMatchObject({
        status: 0,
        stdout: 'by-option.js forked.js in-shell.js worker.js ',
      });
      expect((await readProfile([join(cwd, 'run.heatline')])).warnings).toContainEqual(
        expect.stringMatching(/^by-option\.js, forked\.js, in-shell\.js are not in this run/),
      );
    },
  );
});

describe.each(EVERYDAY_COLLECTORS)('coverage under %s', (collector) => {
  const { recordIn } = recorderWith(collector);
  const files = {
    'lib.js': `exports.sign = (x) => {\n if (x > 0) {\n return 1;\n }\n return 0;\n};`,
    'a.test.js': `require('node:test')('sign', () => void require('./lib').sign(1));`,
  };

  test("`node --test` prints a plain run's table", async () => {
    const cwd = project(files);
    const command = [newest.path, '--test', '--experimental-test-coverage'];
    const tableOf = ({ stdout }: { stdout: string }) => stdout.match(/^.*\|.*$/gm);
    const plain = tableOf(await start(command, { cwd }).ended);
    expect(plain).toContainEqual(expect.stringContaining('lib.js'));
    expect(tableOf(await recordIn(cwd, command))).toEqual(plain);
  });

  test.skipIf(isWindows)('only the program writes any, and of its own files', async () => {
    const [cwd, folder] = [project({ 'app.js': 'console.log(process.pid);' }), scratchFolder()];
    const result = await recordIn(cwd, ['node', 'app.js'], [], { NODE_V8_COVERAGE: folder });
    const stderr = result.stderr.replace(/^heatline: While it collects coverage, Node 20 .*\n/, '');
    expect(stderr).toBe(`heatline: Saved ${result.run}\n`);
    const names = readdirSync(folder);
    const ofMainThread = new RegExp(`^coverage-${result.stdout.trim()}-\\d+-0\\.json$`);
    expect(names.filter((name) => !ofMainThread.test(name))).toEqual([]);
    const urls = names.flatMap((name) =>
      JSON.parse(readFileSync(join(folder, name), 'utf8')).result.map(
        ({ url }: { url: string }) => url,
      ),
    );
    expect([...new Set(urls.filter((url) => url.startsWith('file:')))]).toEqual([
      pathToFileURL(join(cwd, 'app.js')).href,
    ]);
  });
});
