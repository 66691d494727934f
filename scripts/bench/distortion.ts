// Whether recording makes a kind of work dearer, by the time that the program itself measures.
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { join } from 'node:path';
import { NODES } from '../../test/support/nodes';
import { pointsApart, type MsByLine } from '../../test/support/own-lines';
import { CLI, costOfNode, median, ROOT, scratchFolder, type Measurement } from './measure';

const WORKLOADS = join(ROOT, 'test', 'workloads');
const MAJORS = [20, 24];
const MOST_RATIO = 1.5;
/** The fastest round counts, since noise only ever adds time. A recording is repeated if it misses. */
const LEAST_ROUNDS = 3;
const MOST_ROUNDS = 8;
const SPLIT_ROUNDS = 3;
const WARNING = /compiles much code|run was interpreted|left await and promises .* dearer/;

const KINDS: Record<string, string[]> = {
  promises: ['promises.js'],
  // Its text takes a glance of the debugger, which leaves a trace in promises.
  'promises under tsx': ['--import', 'tsx', 'promises.js'],
  exceptions: ['exceptions.js'],
  logging: ['logging.js'],
  eval: ['eval.js'],
  WebAssembly: ['webassembly.js'],
  'module loading': ['modules.js'],
  'HTTP server': ['http.js'],
};

interface Timing {
  ms: number;
  hasWarned: boolean;
}

export function run(): Measurement[] {
  const hasPerf = record('perf', [process.execPath, '-e', '0']).status === 0;
  return NODES.filter(({ major }) => MAJORS.includes(major)).flatMap(({ major, path }) => {
    // perf takes seconds to read a recording, so it gets one version of Node.
    const withPerf = hasPerf && major === MAJORS.at(-1);
    const collectors = ['inspector', 'precise', ...(withPerf ? ['perf'] : [])];
    const ratios = Object.entries(KINDS).flatMap(([kind, args]) =>
      measureKind(`${kind}, Node ${major}`, [path, ...args], collectors),
    );
    return [...ratios, measureSplit(`libraries.js, Node ${major}`, path)];
  });
}

function measureKind(name: string, command: string[], collectors: string[]): Measurement[] {
  const [node, ...args] = command;
  const timePlain = (): number =>
    lastNumber(costOfNode(args, join(WORKLOADS, 'kinds'), node).stdout);
  let plainMs = timePlain();
  const timings = collectors.map((collector) => timingUnder(collector, command));
  const misses = ({ ms, hasWarned }: Timing): boolean => ms > MOST_RATIO * plainMs && !hasWarned;
  for (let round = 1; round < MOST_ROUNDS; round++) {
    if (round >= LEAST_ROUNDS && !timings.some(misses)) {
      break;
    }
    plainMs = Math.min(plainMs, timePlain());
    timings.forEach((best, index) => {
      const next = misses(best) ? timingUnder(collectors[index], command) : best;
      timings[index] = next.ms < best.ms ? next : best;
    });
  }
  return timings.map(({ ms, hasWarned }, index) => {
    const isExcused = hasWarned && ms > MOST_RATIO * plainMs;
    const times = `${Math.round(ms)} ms and ${Math.round(plainMs)} ms`;
    return {
      name: `${name}: ${collectors[index]} ÷ plain run`,
      value: ms / plainMs,
      unit: '×',
      atMost: isExcused ? undefined : MOST_RATIO,
      detail: isExcused ? `${times}; over ${MOST_RATIO}, and met by the run's warning` : times,
    };
  });
}

function measureSplit(name: string, node: string): Measurement {
  const program = join(WORKLOADS, 'libraries.js');
  const points = Array.from({ length: SPLIT_ROUNDS }, () => {
    const plain = JSON.parse(costOfNode([program], ROOT, node).stdout) as MsByLine;
    const recorded = JSON.parse(record('inspector', [node, program]).stdout) as MsByLine;
    return pointsApart(plain, recorded);
  });
  return {
    name: `${name}: its own split under the inspector against a plain run`,
    value: median(points),
    unit: 'points',
    atMost: 10,
  };
}

function timingUnder(collector: string, command: string[]): Timing {
  const { status, stdout, stderr } = record(collector, command);
  if (status !== 0) {
    throw new Error(`${command.join(' ')} failed under ${collector}:\n${stderr}`);
  }
  return { ms: lastNumber(stdout), hasWarned: WARNING.test(stderr) };
}

function record(collector: string, command: string[]): SpawnSyncReturns<string> {
  const flags = ['--collector', collector, '-o', join(scratchFolder(), 'run.heatline')];
  return spawnSync(process.execPath, [CLI, 'record', ...flags, '--', ...command], {
    cwd: join(WORKLOADS, 'kinds'),
    env: { ...process.env, NODE_EXTRA_CA_CERTS: '' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

function lastNumber(output: string): number {
  return Number(output.trimEnd().split('\n').at(-1));
}
