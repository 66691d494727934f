import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellLine } from 'shlex';
import { expect, test } from 'vitest';
import { CLI, heatline, record, scratchFolder, start, WORKLOADS } from '../support/cli';
import { lacks } from '../support/tools';

test.each(['auto', 'inspector'])('real causes are found under %s', async (collector) => {
  const command = [process.execPath, join(WORKLOADS, 'findings.js')];
  const run = await record(command, ['--collector', collector], { env: { NODE_ENV: '' } });
  const { findings } = JSON.parse((await heatline(['explain', run, '--json'])).stdout);
  const lines = Object.fromEntries(findings.map(({ kind, line }) => [kind, line]));
  expect(Object.keys(lines).sort()).toEqual([
    'react-development-build',
    'regular-expression',
    'synchronous-io',
  ]);
  expect(lines).toMatchObject({ 'regular-expression': 14, 'synchronous-io': 15 });
});

test.skipIf(lacks('script'))(
  'record ends with the costliest lines, in a terminal only',
  async () => {
    const cwd = scratchFolder();
    writeFileSync(
      join(cwd, 'spin.js'),
      'let sum = 0;\nfor (let i = 0; i < 1e8; i++) sum += i % 7;\n',
    );
    const args = ['record', '-o', 'run.heatline', '--', process.execPath, 'spin.js'];
    const line = shellLine([process.execPath, CLI, ...args]);
    const { stdout } = await start(['script', '-qec', line, '/dev/null'], { cwd }).ended;
    expect(stdout).toMatch(/Your costliest lines:\s+\d+% +spin\.js:2 /);
    expect((await heatline(args, { cwd })).stderr).not.toContain('costliest');
  },
);

test('a run of waits is explained by its waits, which are never shares', async () => {
  // In a run of time, this much garbage collection would make allocations the next step.
  const collects = 'data:text/javascript,for (let i = 0; i < 30; i++) gc();';
  const run = await record(
    [process.execPath, '--expose-gc', '--import', collects, join(WORKLOADS, 'waits.mjs')],
    ['--measure', 'waits'],
  );
  const { waits, metric, next } = JSON.parse((await heatline(['explain', run, '--json'])).stdout);
  expect(waits[0]).toMatchObject({
    source: expect.stringContaining('await'),
    count: expect.any(Number),
  });
  expect(metric).toBe('time');
  expect(next.command.join(' ')).toContain('--against HEAD --measure waits --');
});

test('a run of allocations is explained in bytes', async () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'a.js'),
    'for (let i = 0; i < 3e6; i++) {\n  globalThis.last = [i, i, i, i];\n}\n',
  );
  const run = await record([process.execPath, 'a.js'], ['--measure', 'allocations'], { cwd });
  const { stdout } = await heatline(['explain', run], { cwd });
  // Node 20 may know only the function, which starts on line 1.
  expect(stdout).toMatch(/% +a\.js:[12] +\([\d.]+ MB/);
  expect(stdout).toContain('--against HEAD --measure allocations --');
});
