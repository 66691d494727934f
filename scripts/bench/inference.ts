// How often the line that is inferred for an inspector run is not the one that a precise run saw.
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openRun } from '../../src/engine/engine';
import { NONE, type StackIndex } from '../../src/model/profile';
import { NODES } from '../../test/support/nodes';
import { SELF_TIMED_WORKLOADS } from '../../test/support/own-lines';
import { CLI, costOfNode, ROOT, scratchFolder, type Measurement } from './measure';

const MODULES = join(ROOT, 'node_modules');
const PRECISE_RUNS = 3;

/** Own code calling other code: the time, by `caller → callee` and then by the caller's line. */
type CallTimes = Map<string, Map<string, number>>;

interface Calls {
  times: CallTimes;
  /** Each own line that has a cost. */
  costlyLines: Set<string>;
  busyMs: number;
}

export async function run(): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const [name, args] of Object.entries(programs())) {
    for (const { major, path } of NODES.filter((node) => node.major !== 22)) {
      const precise = await truthOf([path, ...args]);
      const inferred = await callsIn('inspector', [path, ...args]);
      const percent = (ms: number): number => (100 * ms) / inferred.busyMs;
      const placed = sum([...inferred.times.values()].flatMap((lines) => [...lines.values()]));
      measurements.push({
        name: `${name}, Node ${major}: time on a wrong line`,
        value: percent(wrongMs(inferred, precise)),
        unit: '%',
        atMost: 1,
        detail: `${percent(placed).toFixed(0)}% of the run is on inferred lines`,
      });
    }
  }
  return measurements;
}

/** Copied out of `node_modules`, a real tool is own code, and its dependencies stay what they are. */
function programs(): Record<string, string[]> {
  const folder = scratchFolder();
  symlinkSync(MODULES, join(folder, 'node_modules'), 'junction');
  for (const tool of ['eslint', 'webpack']) {
    cpSync(join(MODULES, tool), join(folder, tool), { recursive: true });
  }
  const write = (file: string, text: string): string[] => {
    writeFileSync(join(folder, file), text);
    return [join(folder, file)];
  };
  const workloads = SELF_TIMED_WORKLOADS.map(
    (file) => [file, [join(ROOT, 'test', 'workloads', file)]] as const,
  );
  return {
    ...Object.fromEntries(workloads.map(([file, args]) => [file, [...args]])),
    ESLint: write(
      'lint.js',
      `const { ESLint } = require('./eslint');
      const overrideConfig = require('@eslint/js').configs.all;
      new ESLint({ cwd: __dirname, overrideConfigFile: true, overrideConfig }).lintFiles('eslint/lib/linter');`,
    ),
    webpack: write(
      'bundle.js',
      `const options = { mode: 'development', target: 'node', devtool: 'source-map', context: __dirname };
      require('./webpack')({ ...options, entry: './eslint/lib/api.js', output: { path: __dirname + '/out' } }, () => {});`,
    ),
  };
}

/** One run misses some short calls altogether, and an inferred call that it lacks counts as wrong. */
async function truthOf(command: string[]): Promise<Calls> {
  const truth = noCalls();
  for (let round = 0; round < PRECISE_RUNS; round++) {
    await callsIn('precise', command, truth);
  }
  return truth;
}

function noCalls(): Calls {
  return { times: new Map(), costlyLines: new Set(), busyMs: 0 };
}

/** Adds to `calls`. For the inspector, the calls whose line was inferred. For precise, all of them. */
async function callsIn(collector: string, command: string[], calls = noCalls()): Promise<Calls> {
  const path = join(scratchFolder(), 'run.heatline');
  // The truth is sampled densely, so that it sees the calls of a millisecond too.
  const interval = collector === 'precise' ? '100' : '1000';
  costOfNode([
    CLI,
    'record',
    '--collector',
    collector,
    '--interval',
    interval,
    '-o',
    path,
    '--',
    ...command,
  ]);
  const slice = (await openRun([path], { workspaceFolders: [] })).views.slice({});
  const { index, profile } = slice;
  const { parent, frame } = profile.stacks;
  const charges = index.charges();
  const nameOf = (stack: StackIndex): string => {
    const { file, line, name } = index.factsOf(index.functionOf(stack));
    return `${name} ${file}:${line}`;
  };
  calls.busyMs += slice.busy.value;
  charges.forEach((payer, sampled) => {
    const place = payer === NONE ? undefined : index.placeOfFrame(frame[payer]);
    if (!place?.line || !slice.stacks.has(sampled)) {
      return;
    }
    const line = `${place.file}:${place.line}`;
    calls.costlyLines.add(line);
    let callee = sampled;
    while (
      parent[callee] !== NONE &&
      parent[callee] !== payer &&
      charges[parent[callee]] === payer
    ) {
      callee = parent[callee];
    }
    // An import has no caller on the stack, and is inferred alike under both collectors.
    if (
      payer !== sampled &&
      parent[callee] !== NONE &&
      charges[parent[callee]] === parent[callee]
    ) {
      const call = `${nameOf(payer)} → ${nameOf(callee)}`;
      const lines = calls.times.get(call) ?? new Map<string, number>();
      lines.set(line, (lines.get(line) ?? 0) + slice.stacks.values[sampled]);
      calls.times.set(call, lines);
    }
  });
  return calls;
}

/**
 * An inferred call is wrong by the part of it that the precise run saw on other lines. A call that
 * the precise run lacks, such as of a builtin, is wrong if its line has no cost there.
 */
function wrongMs(inferred: Calls, precise: Calls): number {
  const wrong = [...inferred.times].flatMap(([call, lines]) =>
    [...lines].map(([line, ms]) => {
      const truth = precise.times.get(call);
      const rightPart = truth
        ? (truth.get(line) ?? 0) / sum([...truth.values()])
        : Number(precise.costlyLines.has(line));
      return ms * (1 - rightPart);
    }),
  );
  return sum(wrong);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
