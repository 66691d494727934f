// How true `--measure allocations` is on a program of known bytes, and what it costs in CPU time.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NODES } from '../../test/support/nodes';
import { CLI, ROOT, costOfNode, median, scratchFolder, type Measurement } from './measure';

const ROUNDS = 3;
/** The workload is so short that the start of a recording is much of its cost. */
const REPEATS_OF_LONG_RUN = 10;
const WORKLOAD = join(ROOT, 'test', 'workloads', 'allocations.js');
/** As the workload's first line states them. */
const TOTAL_BYTES = 1920e6;
const SHARE_OF_LINE = new Map([
  [6, 0.1],
  [7, 0.3],
  [8, 0.6],
]);

interface Round {
  plainSeconds: number;
  /** CPU time of the recorded process with the watchdog, and of the recorder. */
  programSeconds: number;
  recorderSeconds: number;
  pointsOff: number;
  totalOff: number;
}

export function run(): Measurement[] {
  return NODES.flatMap(({ major, path }) => {
    const rounds = Array.from({ length: ROUNDS }, () => measure(path));
    const middle = (key: keyof Round): number => median(rounds.map((round) => round[key]));
    const worst = (key: keyof Round): number => Math.max(...rounds.map((round) => round[key]));
    const [plain, program] = [middle('plainSeconds'), middle('programSeconds')];
    const all = program + middle('recorderSeconds');
    const ratio = (name: string, seconds: number): Measurement => ({
      name: `Node ${major}, CPU of ${name} ÷ plain run`,
      value: seconds / plain,
      unit: '×',
      atMost: 2,
      detail: `${seconds.toFixed(2)} s and ${plain.toFixed(2)} s`,
    });
    return [
      {
        name: `Node ${major}, a line is off by`,
        value: worst('pointsOff'),
        unit: 'points',
        atMost: 5,
      },
      { name: `Node ${major}, the sum is off by`, value: worst('totalOff'), unit: '%', atMost: 10 },
      ratio('the recorded process', program),
      ratio('that and the recorder', all),
      {
        name: `Node ${major}, the same for the workload ${REPEATS_OF_LONG_RUN} times over`,
        value: ratioOfLongRun(path),
        unit: '×',
      },
    ];
  });
}

function measure(node: string): Round {
  const output = join(scratchFolder(), 'run.heatline');
  const plain = costOfNode([WORKLOAD], ROOT, node);
  const flags = ['--measure', 'allocations', '-o', output];
  const childrenBefore = childrenCpuSeconds();
  const recorder = costOfNode([CLI, 'record', ...flags, '--', node, WORKLOAD]);
  const allSeconds = childrenCpuSeconds() - childrenBefore;
  const { rows } = JSON.parse(
    costOfNode([CLI, 'report', output, '--view', 'own-lines', '--json']).stdout,
  ) as {
    rows: { line: number; costValue: number }[];
  };
  const total = rows.reduce((sum, { costValue }) => sum + costValue, 0);
  const errors = [...SHARE_OF_LINE].map(([line, share]) => {
    const bytes = rows.find((row) => row.line === line)?.costValue ?? 0;
    return 100 * Math.abs(bytes / total - share);
  });
  return {
    plainSeconds: plain.cpuSeconds,
    programSeconds: allSeconds - recorder.cpuSeconds,
    recorderSeconds: recorder.cpuSeconds,
    pointsOff: Math.max(...errors),
    totalOff: 100 * Math.abs(total / TOTAL_BYTES - 1),
  };
}

function ratioOfLongRun(node: string): number {
  const folder = scratchFolder();
  const [program, output] = [join(folder, 'long.js'), join(folder, 'run.heatline')];
  const rounds = `i < ${2000 * REPEATS_OF_LONG_RUN};`;
  writeFileSync(program, readFileSync(WORKLOAD, 'utf8').replace('i < 2000;', rounds));
  const plain = costOfNode([program], ROOT, node);
  const before = childrenCpuSeconds();
  costOfNode([CLI, 'record', '--measure', 'allocations', '-o', output, '--', node, program]);
  return (childrenCpuSeconds() - before) / plain.cpuSeconds;
}

/** Of all the processes that this one has waited for, and theirs. Only Linux tells it so. */
function childrenCpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  const [userTicks, systemTicks] = fields.slice(13, 15).map(Number);
  return (userTicks + systemTicks) / 100;
}
