import { chmodSync, cpSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { CLI, report, ROOT } from '../support/cli';
import {
  EVERYDAY_COLLECTORS,
  eventually,
  isWindows,
  launch,
  LONG,
  msIn,
  project,
  recorderWith,
} from './recorder/support';

const { recordIn, startRecord } = recorderWith('auto');

/** V8 opens its file of traces for each deoptimisation, and aborts if it cannot. */
const DEOPTIMISE = `
  function add(a, b) { return a + b; }
  for (let i = 0, sum = 0, end = Date.now() + 100; Date.now() < end; i++) sum = add(sum, i) % 9973;
  add('a', {});`;

describe.each(EVERYDAY_COLLECTORS)('under %s', (collector) => {
  const { recordIn } = recorderWith(collector);

  test.skipIf(isWindows)('a temporary folder that is removed loses nothing', async () => {
    const cwd = project({
      'main.js': `
        work('before', 400);
        require('node:fs').rmSync(process.env.TMPDIR, { recursive: true });
        ${DEOPTIMISE}
        work('after', 800);
        require('node:child_process').fork('child.js');`,
      'child.js': `work('inChild', 100);`,
    });
    const { status, profile } = await recordIn(cwd, ['node', 'main.js']);
    expect(status).toBe(0);
    expect(profile.warnings).toContainEqual(expect.stringContaining('was removed while'));
    expect(['before', 'after', 'inChild'].filter((name) => msIn(profile, name) < 30)).toEqual([]);
  });

  test('a vm script is on the lines that its offset gives it', async () => {
    const hot =
      'function hot(end, x) {\n  for (let i = 0; i & 0xffff || Date.now() < end; i++) x = (x * 31) ^ i;\n}\nhot(Date.now() + 200, 1);';
    const cwd = project({
      'page.tpl': `<h1>\n</h1>\n<script>\n${hot}\n</script>`,
      'main.js': `require('node:vm').runInThisContext(${JSON.stringify(hot)},
        { filename: __dirname + '/page.tpl', lineOffset: 3 });`,
    });
    const { rows } = await report((await recordIn(cwd, ['node', 'main.js'])).run, 'lines');
    expect(rows.find(({ file }) => file.endsWith('page.tpl'))).toMatchObject({
      name: 'hot',
      line: 5,
    });
  });
});

test('a script that removes itself and fails keeps its run', async () => {
  const cwd = project({
    'main.js': `work('hot', 100); require('node:fs').rmSync(__filename); process.exit(3);`,
  });
  const { status, profile } = await recordIn(cwd, ['node', 'main.js']);
  expect(status).toBe(3);
  expect(msIn(profile, 'hot')).toBeGreaterThan(30);
});

describe.skipIf(isWindows)('a precise recording', () => {
  test('says so if the disk refuses the rest of its log', async () => {
    const cwd = project({
      'main.js': `for (let i = 0; i < 40; i++) eval('//' + 'x'.repeat(1e5) + i);`,
    });
    const record = [process.execPath, CLI, 'record', '-o', 'run', '--', 'node', 'main.js'];
    const limited = ['sh', '-c', 'ulimit -f 7000 && exec "$@"', 'sh', ...record];
    expect((await launch(limited, { cwd }).ended).stderr).toMatch(/became full.*cut short/);
  });

  test('does not end a program that runs out of file descriptors', async () => {
    const cwd = project({
      'main.js': `try { for (;;) require('node:fs').openSync(__filename); } catch {} ${DEOPTIMISE}`,
    });
    const { status, profile } = await recordIn(cwd, ['sh', '-c', 'ulimit -n 200 && node main.js']);
    expect(status).toBe(0);
    expect(profile.measurements[0].knows.deopts).toBe(false);
  });

  test('gives a suspended process no heat', async () => {
    const cwd = project({
      'main.js': `
        function hot() {
          for (let last = Date.now(); Date.now() - last < 1000; ) last = Math.min(Date.now(), last + 999);
        }
        console.log('pid ' + process.pid);
        hot();`,
    });
    const recording = startRecord(cwd, ['node', 'main.js']);
    const pid = Number((await recording.prints(/pid (\d+)/))[1]);
    const startedAt = performance.now();
    await delay(100);
    process.kill(pid, 'SIGSTOP');
    const ranMs = performance.now() - startedAt;
    await delay(2100);
    process.kill(pid, 'SIGCONT');
    await recording.ended;
    expect(msIn(await readProfile([recording.run]), 'hot')).toBeLessThan(ranMs + 1000);
  });

  test.runIf(process.geteuid?.() === 0)(
    'goes on when the program drops its privileges',
    async () => {
      const cwd = project({
        'main.js': `
        process.setgid(65534);
        process.setuid(65534);
        ${DEOPTIMISE}
        work('inMain', 100);
        new (require('node:worker_threads').Worker)('./worker.js');
        require('node:child_process').fork('child.js');`,
        'worker.js': `${DEOPTIMISE} work('inWorker', 100);`,
        'child.js': `${DEOPTIMISE} work('inChild', 100);`,
      });
      // The new user must be able to read Heatline and Node, and to enter the temporary folder.
      cpSync(join(ROOT, 'dist'), join(cwd, 'dist'), { recursive: true });
      chmodSync(cwd, 0o755);
      const record = ['dist/cli.js', 'record', '-o', 'run', '--', 'node', 'main.js'];
      expect((await launch(['node', ...record], { cwd, env: { TMPDIR: cwd } }).ended).status).toBe(
        0,
      );
      const profile = await readProfile([join(cwd, 'run')]);
      expect(['inMain', 'inWorker', 'inChild'].filter((name) => msIn(profile, name) < 30)).toEqual(
        [],
      );
    },
  );
});

describe.runIf(process.platform === 'linux')('a daemon that outlives the command', () => {
  /** Gives a way to see the log, which no longer has a name. */
  async function leaveDaemon(text: string) {
    const cwd = project({
      'main.js': `
        const options = { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] };
        require('node:child_process').fork('daemon.js', options).on('message', () => process.exit());`,
      'daemon.js': `work('up', 50); process.send('up', () => { ${text} }); setTimeout(process.exit, ${LONG});`,
    });
    const { profile } = await recordIn(cwd, ['node', 'main.js']);
    const { pid } = profile.threads.find((thread) => thread.process === 'daemon.js')!;
    onTestFinished(() => void process.kill(pid!, 'SIGKILL'));
    const fd = readdirSync(`/proc/${pid}/fd`).find((name) =>
      readlinkSync(`/proc/${pid}/fd/${name}`).includes(`-${pid}-`),
    );
    return {
      written: () => /^pos:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8'))![1],
      bytesOnDisk: () => statSync(`/proc/${pid}/fd/${fd}`).blocks * 512,
    };
  }

  test('stops logging', async () => {
    const { written } = await leaveDaemon(`setInterval(() => work('busy', 5), 50);`);
    const isStill = async () => written() === (await delay(500).then(written));
    await eventually(isStill).toBe(true);
  });

  test('has its log kept empty if it is stuck in a loop', async () => {
    const { bytesOnDisk } = await leaveDaemon(`work('stuck', ${LONG});`);
    await eventually(bytesOnDisk).toBeLessThan(500_000);
  });
});
