// Whether the recorded program's memory stays flat when no two samples have the same stack.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, costOfNode, median, scratchFolder, type Measurement } from './measure';

const SECONDS = 40;

/** Random recursion 200 calls deep, in a loop that never yields. It prints its memory each second. */
const PROGRAM = `
  function leaf() { let x = 1; for (let i = 0; i < 2e4; i++) x = Math.imul(x, 31) ^ i; return x; }
  const steps = [(n) => next(n) + 1, (n) => next(n) + 2, (n) => next(n) + 3, (n) => next(n) + 4];
  const next = (n) => (n > 0 ? steps[Math.floor(Math.random() * 4)](n - 2) : leaf());
  for (let second = 1; second <= ${SECONDS}; second++) {
    while (performance.now() < second * 1000) next(200);
    require('node:fs').writeSync(1, process.memoryUsage.rss() / 2 ** 20 + '\\n');
  }`;

export function run(): Measurement[] {
  const folder = scratchFolder();
  const [program, output] = ['deep.js', 'run.heatline'].map((name) => join(folder, name));
  writeFileSync(program, PROGRAM);
  const flags = ['--collector', 'inspector', '-o', output];
  const { stdout } = costOfNode([CLI, 'record', ...flags, '--', process.execPath, program]);
  const megabytes = stdout.trim().split('\n').map(Number);
  const quarters = [0, 1, 2, 3].map((quarter) =>
    median(megabytes.slice((quarter * SECONDS) / 4, ((quarter + 1) * SECONDS) / 4)),
  );

  const report = costOfNode([CLI, 'report', output, '--view', 'functions', '--json']);
  const { rows } = JSON.parse(report.stdout) as { rows: { selfMs: number }[] };
  const busyMs = rows.reduce((sum, { selfMs }) => sum + selfMs, 0);
  return [
    {
      name: "Growth of the program's memory from the second quarter to the last",
      value: quarters[3] - quarters[1],
      unit: 'MB',
      atMost: 20,
      detail: `by quarter: ${quarters.map(Math.round).join(', ')}`,
    },
    { name: 'Its peak', value: Math.max(...megabytes), unit: 'MB', atMost: 400 },
    {
      name: 'Time that is not shown as work',
      value: 100 - busyMs / (10 * SECONDS),
      unit: '%',
      atMost: 15,
    },
  ];
}
