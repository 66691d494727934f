// How true `--measure waits` is on a program whose waits are known, and what it takes from the
// throughput of a Fastify server that queries a real PostgreSQL as fast as it can.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { NODES } from '../../test/support/nodes';
import { CLI, ROOT, costOfNode, median, scratchFolder, type Measurement } from './measure';
import { startPostgres } from './postgres';

const WORKLOADS = join(ROOT, 'test', 'workloads');
const SERVER = join(WORKLOADS, 'orders-server.mjs');
const QUERY_LINE = 13;
/** By line of `waits.mjs`. */
const TRUTH = new Map([
  [7, { waitMs: 200, count: 10 }],
  [8, { waitMs: 600, count: 100 }],
  [9, { waitMs: 1200, count: 10 }],
]);
const MAJORS = [20, 24, 26];
const ROUNDS = 5;
const CONNECTIONS = 10;
const QUERIES_IN_LOOP = 20;
/** Enough for the code to be optimised, and for the probe to reach its lasting pace. */
const WARM_UP_REQUESTS = 2500;
const WARM_UP_STEP_MS = 500;
const LOAD_MS = 3000;

type Node = (typeof NODES)[number];

interface WaitRow {
  line: number;
  waitMs: number;
  count: number;
}

export async function run(): Promise<Measurement[]> {
  const measurements = NODES.flatMap(accuracy);
  const postgres = await startPostgres();
  try {
    for (const node of NODES.filter(({ major }) => MAJORS.includes(major))) {
      measurements.push(...(await throughput(node, postgres.env)));
    }
  } finally {
    await postgres.stop();
  }
  return measurements;
}

function recordingTo(output: string): string[] {
  return [CLI, 'record', '--measure', 'waits', '-o', output, '--'];
}

function rowsOf(output: string): WaitRow[] {
  const { stdout } = costOfNode([CLI, 'report', output, '--view', 'waits', '--json']);
  return (JSON.parse(stdout) as { rows: WaitRow[] }).rows;
}

function accuracy({ major, path }: Node): Measurement[] {
  const output = join(scratchFolder(), 'run.heatline');
  costOfNode([...recordingTo(output), path, join(WORKLOADS, 'waits.mjs')]);
  const rows = rowsOf(output);
  const worst = (figure: 'waitMs' | 'count'): number =>
    Math.max(
      ...[...TRUTH].map(([line, truth]) => {
        const found = rows.find((row) => row.line === line)?.[figure] ?? 0;
        return 100 * Math.abs(found / truth[figure] - 1);
      }),
    );
  const name = `Node ${major}, waits.mjs, largest error`;
  return [
    { name: `${name} of a time`, value: worst('waitMs'), unit: '%', atMost: 10 },
    { name: `${name} of a count`, value: worst('count'), unit: '%', atMost: 0 },
  ];
}

async function throughput(node: Node, env: Record<string, string>): Promise<Measurement[]> {
  const output = join(scratchFolder(), 'run.heatline');
  const plain: Served[] = [];
  const measured: Served[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    plain.push(await serve([node.path, SERVER], env));
    measured.push(await serve([process.execPath, ...recordingTo(output), node.path, SERVER], env));
  }
  const [without, withWaits] = [plain, measured].map((runs) =>
    median(runs.map(({ perSecond }) => perSecond)),
  );
  const [top] = rowsOf(output);
  const queries = QUERIES_IN_LOOP * measured[ROUNDS - 1].requests;
  return [
    {
      name: `Node ${node.major}, Fastify and PostgreSQL, throughput kept`,
      value: (100 * withWaits) / without,
      unit: '%',
      atLeast: 70,
      detail: `${withWaits.toFixed(0)} of ${without.toFixed(0)} requests a second`,
    },
    {
      name: `Node ${node.major}, the top line's waits ÷ the queries made in the loop`,
      value: top.line === QUERY_LINE ? top.count / queries : 0,
      unit: '×',
      atLeast: 0.9,
    },
  ];
}

interface Served {
  perSecond: number;
  /** Those of the warm-up too. */
  requests: number;
}

async function serve([program, ...args]: string[], env: Record<string, string>): Promise<Served> {
  const server = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(server, 'exit');
  try {
    const [address] = (await Promise.race([once(server.stdout, 'data'), ended])) as unknown[];
    if (!Buffer.isBuffer(address)) {
      throw new Error(`${args.join(' ')} ended before it listened.`);
    }
    const url = `${address.toString().trim()}/orders`;
    let warmUp = 0;
    while (warmUp < WARM_UP_REQUESTS) {
      warmUp += await load(url, WARM_UP_STEP_MS);
    }
    const started = performance.now();
    const requests = await load(url, LOAD_MS);
    const perSecond = (1000 * requests) / (performance.now() - started);
    return { perSecond, requests: warmUp + requests };
  } finally {
    server.kill('SIGINT');
    await ended;
  }
}

/** Each connection sends its next request when the last is answered. Gives how many were. */
async function load(url: string, durationMs: number): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const end = performance.now() + durationMs;
  let answered = 0;
  const keepAsking = async (): Promise<void> => {
    while (performance.now() < end) {
      const [response] = (await once(get(url, { agent }), 'response')) as [IncomingMessage];
      if (response.statusCode !== 200) {
        throw new Error(`The server answered with status ${response.statusCode}.`);
      }
      await once(response.resume(), 'end');
      answered++;
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, keepAsking)).finally(() => agent.destroy());
  return answered;
}
