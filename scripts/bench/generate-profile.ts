import { closeSync, openSync, writeSync } from 'node:fs';

export interface ProfileShape {
  nodes: number;
  samples: number;
  /** Distinct functions. The TypeScript compiler shows about 5,000. */
  functions?: number;
  /** Gives the URL of each of 200 scripts. The default's files do not exist. */
  urlOf?: (script: number) => string;
}

const SCRIPTS = 200;
const LINES_PER_FUNCTION = 20;
const MAX_DEPTH = 200;
const FIRST_PROGRAM_NODE = 4;
const WRITE_BYTES = 1 << 20;
const START_TIME = 1_000_000_000;
const VERBS = ['check', 'get', 'visit', 'resolve', 'instantiate', 'parse', 'bind', 'is'];
const NOUNS = ['Expression', 'TypeOfSymbol', 'Node', 'SignatureWorker', 'SourceFile', 'Related'];

type Random = (below: number) => number;

/**
 * Writes a `.cpuprofile` like that of a compiler, the same every time: a deep tree in V8's order,
 * a few hot functions and many cold ones, line ticks, uneven deltas and a few negative ones.
 * A node takes about 230 bytes and a sample about 11.
 */
export function generateProfile(path: string, shape: ProfileShape): void {
  const random = seededRandom();
  const children = growTree(shape.nodes, random);
  const samples = drawSamples(shape, random);
  const hits = new Int32Array(shape.nodes);
  samples.forEach((node) => hits[node]++);
  const deltas = samples.map(() => 1000 + random(120));
  for (let late = 500; late + 1 < deltas.length; late += 5000) {
    deltas[late] -= 1200;
    deltas[late + 1] += 1200;
  }
  const endTime = deltas.reduce((time, delta) => time + delta, START_TIME + 1000);

  const file = openSync(path, 'w');
  const writeList = (before: string, length: number, element: (row: number) => string): void => {
    let text = `${before}[`;
    for (let row = 0; row < length; row++) {
      text += (row > 0 ? ',' : '') + element(row);
      if (text.length > WRITE_BYTES) {
        writeSync(file, text);
        text = '';
      }
    }
    writeSync(file, `${text}]`);
  };
  const callFrames = makeCallFrames(shape);
  writeList('{"nodes":', shape.nodes, (node) => {
    const { json, line } = callFrames[node < FIRST_PROGRAM_NODE ? node : hotFirst(shape, random)];
    const list = children[node] ? `,"children":[${children[node].join(',')}]` : '';
    const ticks = line > 0 && hits[node] > 0 ? positionTicks(line, hits[node], random) : '';
    return `{"id":${node + 1},"callFrame":${json},"hitCount":${hits[node]}${list}${ticks}}`;
  });
  const times = `,"startTime":${START_TIME},"endTime":${endTime}`;
  writeList(`${times},"samples":`, samples.length, (row) => String(samples[row] + 1));
  writeList(',"timeDeltas":', deltas.length, (row) => String(deltas[row]));
  writeSync(file, '}');
  closeSync(file);
}

function seededRandom(): Random {
  let state = 1;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Gives each node's children by id, which is its row plus one. */
function growTree(nodes: number, random: Random): (number[] | undefined)[] {
  const children: (number[] | undefined)[] = new Array<undefined>(nodes);
  const path = [0];
  for (let node = 1; node < nodes; node++) {
    (children[path[path.length - 1]] ??= []).push(node + 1);
    if (node >= FIRST_PROGRAM_NODE) {
      path.push(node);
    }
    if (random(MAX_DEPTH) < path.length / 2) {
      path.length = Math.max(1, path.length - 1 - random(8));
    }
  }
  return children;
}

function drawSamples({ nodes, samples }: ProfileShape, random: Random): Int32Array {
  const programNodes = nodes - FIRST_PROGRAM_NODE;
  return new Int32Array(samples).map(() =>
    random(10) === 0
      ? 1 + random(FIRST_PROGRAM_NODE - 1)
      : nodes - 1 - random(1 + random(programNodes)),
  );
}

function functionCount({ nodes, functions = Math.min(5000, nodes) }: ProfileShape): number {
  return functions;
}

function hotFirst(shape: ProfileShape, random: Random): number {
  return FIRST_PROGRAM_NODE + random(1 + random(functionCount(shape)));
}

function makeCallFrames(shape: ProfileShape): { json: string; line: number }[] {
  const { urlOf = (n) => `file:///srv/app/packages/compiler/src/checker/part-${n}.js` } = shape;
  const special = ['(root)', '(program)', '(idle)', '(garbage collector)'].map((functionName) => ({
    functionName,
    scriptId: '0',
    url: '',
    lineNumber: -1,
    columnNumber: -1,
  }));
  const program = Array.from({ length: functionCount(shape) }, (_, func) => ({
    functionName: `${VERBS[func % VERBS.length]}${NOUNS[func % NOUNS.length]}${func}`,
    scriptId: String(100 + (func % SCRIPTS)),
    url: urlOf(func % SCRIPTS),
    lineNumber: LINES_PER_FUNCTION * Math.floor(func / SCRIPTS),
    columnNumber: 17,
  }));
  return [...special, ...program].map((callFrame) => ({
    json: JSON.stringify(callFrame),
    line: callFrame.lineNumber + 1,
  }));
}

function positionTicks(firstLine: number, hits: number, random: Random): string {
  const entries: string[] = [];
  let line = firstLine;
  for (let left = hits; left > 0;) {
    line += 1 + random(3);
    const ticks = entries.length === 5 ? left : 1 + random(left);
    entries.push(`{"line":${line},"ticks":${ticks}}`);
    left -= ticks;
  }
  return `,"positionTicks":[${entries.join(',')}]`;
}
