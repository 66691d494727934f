import { cpSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { ROOT, scratchFolder } from '../../support/cli';
import {
  LONG,
  expectToEnd,
  isWindows,
  launch,
  msIn,
  project,
  EVERYDAY_COLLECTORS,
  RECORDERS,
  recorderWith,
  threadsWith,
  withoutOwnWords,
} from './support';

describe.each(RECORDERS)(
  'under $collector on Node $major',
  ({ path: node, collector, recordIn }) => {
    // The inspector's helper is the first worker.
    const worker = (number: number, name: string) => [
      `main.js / worker ${number + (collector === 'inspector' ? 1 : 0)} (${name})`,
    ];

    test('forks, cluster and workers land in one run, however they end', async () => {
      const cwd = project({
        'main.js': `
        const cluster = require('node:cluster');
        const { fork } = require('node:child_process');
        const { Worker } = require('node:worker_threads');
        if (cluster.isWorker) {
          work('inCluster', 80);
          process.disconnect();
        } else {
          cluster.fork();
          const child = fork('killed.js').on('message', () => child.kill('SIGKILL'));
          new Worker('./resize.js');
          new Worker('./bare.js', { env: {}, execArgv: [], name: 'no preload' });
          const spinner = new Worker('./spinner.js').on('message', () => spinner.terminate());
          const last = new Worker('./last.js').on('message', () => last.unref());
        }`,
        'killed.js': `work('inFork', 1000); process.send('now'); work('x', ${LONG});`,
        'resize.js': `work('inWorker', 80);`,
        'bare.js': `work('inBare', 80);`,
        'spinner.js': `work('inTerminated', 80);
        require('node:worker_threads').parentPort.postMessage('now'); work('x', ${LONG});`,
        'last.js': `work('inUnreferenced', 80);
        require('node:worker_threads').parentPort.postMessage('now'); setTimeout(() => {}, ${LONG});`,
      });
      const { status, stderr, profile } = await recordIn(cwd, [node, 'main.js']);
      expect(status).toBe(0);
      // So many threads can starve each other, which a run rightly reports.
      const warnings = profile.warnings.filter((warning) => !warning.includes('starved'));
      expect([withoutOwnWords(stderr), warnings]).toEqual(['', []]);
      expect(threadsWith(profile, 'inCluster')).toEqual(['main.js / main']);
      expect(threadsWith(profile, 'inFork')).toEqual(['killed.js / main']);
      expect(threadsWith(profile, 'inWorker')).toEqual(worker(1, 'resize.js'));
      expect(threadsWith(profile, 'inBare')).toEqual(worker(2, 'no preload'));
      expect(threadsWith(profile, 'inTerminated')).toEqual(worker(3, 'spinner.js'));
      expect(threadsWith(profile, 'inUnreferenced')).toEqual(worker(4, 'last.js'));
      expect(profile.threads).toHaveLength(7);
    });

    test('npm test with node --test gives the test files, and not npm', async () => {
      const suite = (name: string) => `require('node:test')('t', () => work('${name}', 80));`;
      const cwd = project({
        'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
        'a.test.js': suite('inA'),
        'b.test.js': suite('inB'),
      });
      const PATH = dirname(node) + delimiter + process.env.PATH;
      const env = { PATH, npm_config_update_notifier: 'false' };
      const { status, profile } = await recordIn(cwd, ['npm', 'test'], [], env);
      expect(status).toBe(0);
      expect(threadsWith(profile, 'inA')).toEqual(['a.test.js / main']);
      expect(threadsWith(profile, 'inB')).toEqual(['b.test.js / main']);
      expect(profile.threads).toHaveLength(2);
    });
  },
);

test.each(EVERYDAY_COLLECTORS)(
  'under %s, npx tsx gives the program with its map, and neither launcher',
  async (collector) => {
    const { recordIn } = recorderWith(collector);
    const cwd = project({
      'package.json': '{ "type": "module" }',
      'main.ts': `
      import { transformSync } from 'esbuild';
      function typed(end: number): void {
        while (Date.now() < end);
      }
      typed(Date.now() + 100);
      const options = { minifyWhitespace: true, keepNames: true };
      process.stdout.write(transformSync('let  a  =  1', options).code);`,
    });
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    const { stdout, profile } = await recordIn(cwd, ['npx', '--offline', 'tsx', 'main.ts']);
    expect(new Set(profile.threads.map((thread) => thread.process))).toEqual(new Set(['main.ts']));
    const script = profile.scripts.find(({ url }) => url.endsWith('main.ts'));
    // V8's log has columns, so it needs no line breaks.
    const head = collector === 'inspector' ? 'function typed(end) {\n' : 'function typed(end)';
    expect(script?.text).toContain(head);
    expect(script?.text).toContain('sourceMappingURL=data:');
    expect(stdout, "the program's own use of esbuild is untouched").toBe('let a=1;\n');
  },
);

test("the user's NODE_OPTIONS hold, with Heatline in a path with spaces", async () => {
  const installed = scratchFolder(isWindows ? 'heat line-' : 'heat "line" #%-');
  cpSync(join(ROOT, 'dist'), installed, { recursive: true });
  const cwd = project({
    'main.js': `console.log(process.title);`,
    'my hook.js': `if (process.argv[1].endsWith('main.js')) work('inHook', 80);`,
  });
  const env = { NODE_OPTIONS: '--title=mine --require "./my hook.js"' };
  const command = [process.execPath, join(installed, 'cli.js'), 'record', '-o', 'r', '--'];
  const result = await launch([...command, 'node', 'main.js'], { cwd, env }).ended;
  expect(result.stdout).toBe('mine\n');
  expect(msIn(await readProfile([join(cwd, 'r')]), 'inHook')).toBeGreaterThan(20);
});

test.each(EVERYDAY_COLLECTORS)(
  'under %s, a process that outlives the command is named, and goes on unharmed',
  async (collector) => {
    const { recordIn } = recorderWith(collector);
    const cwd = project({
      'main.js': `
      const options = { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] };
      require('node:child_process').fork('daemon.js', options).on('message', () => process.exit());`,
      'daemon.js': `
      work('inDaemon', 80);
      process.send('up');
      const fs = require('node:fs');
      setInterval(() => fs.existsSync('quit') && process.exit(), 20);
      setTimeout(process.exit, ${LONG});`,
    });
    const { profile } = await recordIn(cwd, ['node', 'main.js']);
    const { pid } = profile.threads.find((thread) => thread.process === 'daemon.js')!;
    expect(profile.warnings).toEqual([expect.stringContaining(`running (process ${pid})`)]);
    expect(msIn(profile, 'inDaemon')).toBeGreaterThan(20);
    cpSync(join(cwd, 'main.js'), join(cwd, 'quit'));
    await expectToEnd(pid!);
  },
);
