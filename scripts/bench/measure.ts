import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../..');
export const CLI = join(ROOT, 'dist', 'cli.js');

export interface Measurement {
  name: string;
  value: number;
  /** Such as `×`, `ms` or `MB`. */
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** The figures behind a ratio. */
  detail?: string;
}

export interface Cost {
  seconds: number;
  /** Of the started Node process alone, without its children. */
  cpuSeconds: number;
  peakMegabytes: number;
  stdout: string;
}

const scratch = mkdtempSync(join(tmpdir(), 'heatline-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratch, 'case-'));
}

const usageFile = join(scratch, 'usage.json');
const usagePreload = join(scratch, 'usage.cjs');
writeFileSync(
  usagePreload,
  `process.on('exit', () => require('node:fs').writeFileSync(
    ${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`,
);

/** Runs `node ARGS` to its end, as a whole process. */
export function costOfNode(
  args: string[],
  cwd: string = ROOT,
  node: string = process.execPath,
): Cost {
  const started = performance.now();
  const result = spawnSync(node, ['--require', usagePreload, ...args], {
    cwd,
    // Reading extra certificates is no part of any job here, and can treble the start of Node.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: '' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - started) / 1000;
  if (result.status !== 0) {
    throw new Error(`node ${args.join(' ')} failed:\n${result.stderr}`);
  }
  const usage = JSON.parse(readFileSync(usageFile, 'utf8')) as NodeJS.ResourceUsage;
  return {
    seconds,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMegabytes: usage.maxRSS / 1024,
    stdout: result.stdout,
  };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The median cost of each. They take turns, so a change in the machine's load hits all alike. */
export function medianCosts(rounds: number, contenders: (() => Cost)[]): Cost[] {
  const costs = contenders.map((): Cost[] => []);
  for (let round = 0; round < rounds; round++) {
    contenders.forEach((contender, index) => costs[index].push(contender()));
  }
  return costs.map((runs) => ({
    seconds: median(runs.map((run) => run.seconds)),
    cpuSeconds: median(runs.map((run) => run.cpuSeconds)),
    peakMegabytes: median(runs.map((run) => run.peakMegabytes)),
    stdout: runs[0].stdout,
  }));
}
