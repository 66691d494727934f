// How often `heatline compare` cries wolf, and how often it finds a real slowdown.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, costOfNode, scratchFolder, type Measurement } from './measure';

const COMPARISONS = 20;
const RUNS_A_SIDE = 5;

/** Three functions that do 20%, 30% and 50% of the work. The argument scales the second. */
const PROGRAM = `
${['small', 'medium', 'large']
  .map(
    (name) => `function ${name}(n) {
  let x = 1;
  for (let i = 0; i < n; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
}`,
  )
  .join('\n')}
const rounds = Math.round(300000 * Number(process.argv[2]));
let result = 0;
for (let i = 0; i < 600; i++) result ^= small(200000) ^ medium(rounds) ^ large(500000);
process.exitCode = result === 42 ? 1 : 0;
`;

interface Printed {
  overall: { verdict: string };
  rows: { name: string; verdict: string }[];
}

export function run(): Measurement[] {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'work.js'), PROGRAM);
  const heatline = (...args: string[]): string => costOfNode([CLI, ...args], folder).stdout;
  const record = (name: string, scale: string): string[] => {
    const repeat = ['--repeat', String(RUNS_A_SIDE), '-o', `${name}.heatline`];
    heatline('record', ...repeat, '--', process.execPath, 'work.js', scale);
    return Array.from({ length: RUNS_A_SIDE }, (_, run) => `${name}-${run + 1}.heatline`);
  };
  const compare = (base: string[], head: string[]): Printed =>
    JSON.parse(heatline('compare', '--base', ...base, '--head', ...head, '--json')) as Printed;

  let flagged = 0;
  let found = 0;
  let base = record('unchanged-0', '1');
  for (let round = 1; round <= COMPARISONS; round++) {
    const slowed = compare(base, record('slowed', '1.3'));
    const next = record(`unchanged-${round}`, '1');
    const unchanged = compare(base, next);
    // Each round's unchanged runs are the next one's baseline, which saves a third of the time.
    base = next;
    flagged += Number([unchanged.overall, ...unchanged.rows].some((it) => it.verdict !== 'same'));
    found += Number(slowed.rows.some((row) => row.name === 'medium' && row.verdict === 'slower'));
  }
  const unit = `of ${COMPARISONS}`;
  return [
    { name: 'unchanged code with anything flagged', value: flagged, unit, atMost: 1 },
    { name: 'a function made 30% slower is found', value: found, unit, atLeast: 18 },
  ];
}
