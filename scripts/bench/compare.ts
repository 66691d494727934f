// How often `heatline compare --against` cries wolf, and how often it finds a real slowdown, while
// a load comes and goes on another core.
import { execFileSync, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, costOfNode, median, scratchFolder, type Measurement } from './measure';

/** Of each kind. Fewer are for trying a change of the test. */
const COMPARISONS = Number(process.env.HEATLINE_COMPARISONS ?? 20);
/** Fewer than the default, to keep the benchmark under ten minutes. */
const MOST_RUNS = 16;
const SLOWED = 'medium';
const SLOWDOWN = 1.2;

/** Three functions that do 20%, 30% and 50% of a fifth of a second's work. */
function program(slowdown: number): string {
  const steps = { small: 2.2e6, [SLOWED]: Math.round(3.3e6 * slowdown), large: 5.5e6 };
  const functions = Object.entries(steps).map(
    ([name, count]) => `function ${name}() {
  let x = 1;
  for (let i = 0; i < ${count}; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
}`,
  );
  return `${functions.join('\n')}
let result = 0;
for (let i = 0; i < 10; i++) result ^= small() ^ ${SLOWED}() ^ large();
process.exitCode = result === 42 ? 1 : 0;
`;
}

/** Spins and rests in turn, each for 0.2 to 3 s. It ends with its parent, whose end closes its input. */
const LOAD = `
const spell = () => 200 + 2800 * Math.random();
process.stdin.on('close', () => process.exit()).resume();
(function spin() {
  for (const end = Date.now() + spell(); Date.now() < end; );
  setTimeout(spin, spell());
})();
`;

interface Judged {
  verdict: string;
  conclusive: boolean;
}

interface Printed {
  runs: { base: number };
  overall: Judged;
  rows: (Judged & { name: string })[];
}

function isFlagged({ verdict }: Judged): boolean {
  return verdict !== 'same';
}

/** The slowed function makes the whole run 6% slower, which is past the threshold too. */
function isWrongAboutSlowdown({ overall, rows }: Printed): boolean {
  const deniesIt = ({ verdict, conclusive }: Judged): boolean => conclusive && verdict !== 'slower';
  return deniesIt(overall) || rows.some((row) => (row.name === SLOWED ? deniesIt : isFlagged)(row));
}

function newRepository(): string {
  const folder = scratchFolder();
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  const git = (...args: string[]): unknown =>
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'ignore' });
  writeFileSync(join(folder, 'work.js'), program(1));
  git('init');
  git('add', '.');
  git('commit', '--no-gpg-sign', '--message', 'Work');
  return folder;
}

export function run(): Measurement[] {
  const folder = newRepository();
  const compare = (slowdown: number): Printed => {
    writeFileSync(join(folder, 'work.js'), program(slowdown));
    const flags = ['--against', 'HEAD', '--max-runs', String(MOST_RUNS), '--json'];
    const { stdout } = costOfNode([CLI, 'compare', ...flags, process.execPath, 'work.js'], folder);
    return JSON.parse(stdout) as Printed;
  };
  const unchanged: Printed[] = [];
  const slowed: Printed[] = [];
  const load = spawn(process.execPath, ['-e', LOAD], { stdio: ['pipe', 'ignore', 'ignore'] });
  try {
    for (let count = 0; count < COMPARISONS; count++) {
      unchanged.push(compare(1));
      slowed.push(compare(SLOWDOWN));
    }
  } finally {
    load.kill();
  }

  const flagged = unchanged.filter(({ overall, rows }) => [overall, ...rows].some(isFlagged));
  const found = slowed.filter(({ rows }) =>
    rows.some(({ name, verdict }) => name === SLOWED && verdict === 'slower'),
  );
  const wrong = flagged.length + slowed.filter(isWrongAboutSlowdown).length;
  const detailOf = (results: Printed[]): string =>
    `whole run conclusive in ${results.filter(({ overall }) => overall.conclusive).length}, ` +
    `median ${median(results.map(({ runs }) => runs.base))} runs a side`;
  const unit = `of ${COMPARISONS}`;
  return [
    {
      name: 'unchanged code with anything flagged',
      value: flagged.length,
      unit,
      atMost: Math.floor(COMPARISONS / 20),
      detail: detailOf(unchanged),
    },
    {
      name: 'a function made 20% slower is found',
      value: found.length,
      unit,
      atLeast: Math.ceil((9 * COMPARISONS) / 10),
      detail: detailOf(slowed),
    },
    { name: 'conclusively wrong', value: wrong, unit: `of ${2 * COMPARISONS}`, atMost: 0 },
  ];
}
