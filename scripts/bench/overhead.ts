// What recording adds to a one-line script and to a TypeScript type-check of about ten seconds, as
// whole commands: the recorder's start and the saving of the run are included.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NODES } from '../../test/support/nodes';
import { CLI, ROOT, costOfNode, medianCosts, scratchFolder } from './measure';
import type { Cost, Measurement } from './measure';

const MAJORS = [20, 24, 26];
const START_ROUNDS = 7;
const TYPE_CHECK_ROUNDS = 3;
const COMPILER = join(ROOT, 'node_modules', 'typescript', 'lib', 'tsc.js');
/** With all that they import. The whole project takes twice as long. */
const CHECKED_FOLDERS = ['engine', 'record'];

type Node = (typeof NODES)[number];

export function run(): Measurement[] {
  const nodes = NODES.filter(({ major }) => MAJORS.includes(major));
  return [...nodes.map(startUp), ...nodes.flatMap(typeCheck)];
}

function recorded(node: Node, collector: string, args: string[]): () => Cost {
  const flags = ['--collector', collector, '-o', join(scratchFolder(), 'run.heatline')];
  return () => costOfNode([CLI, 'record', ...flags, '--', node.path, ...args]);
}

function startUp(node: Node): Measurement {
  const script = join(scratchFolder(), 'one-line.js');
  writeFileSync(script, 'console.log(1);\n');
  const contenders = [recorded(node, 'auto', [script]), recorded(node, 'inspector', [script])];
  // The first recording of a Node fills the cache.
  contenders.forEach((contender) => contender());
  const [auto, inspector] = medianCosts(START_ROUNDS, contenders);
  return { ...ratio(node, 'one-line script, default ÷ inspector', auto, inspector), atMost: 1.5 };
}

function typeCheckArguments(): string[] {
  const project = join(scratchFolder(), 'tsconfig.json');
  const settings = {
    extends: join(ROOT, 'tsconfig.json'),
    compilerOptions: { typeRoots: [join(ROOT, 'node_modules', '@types')] },
    include: [
      ...CHECKED_FOLDERS.map((folder) => join(ROOT, 'src', folder)),
      join(ROOT, 'src/**/*.d.ts'),
    ],
  };
  writeFileSync(project, JSON.stringify(settings));
  return [COMPILER, '--project', project];
}

function typeCheck(node: Node): Measurement[] {
  const args = typeCheckArguments();
  const cpuProfFlags = ['--cpu-prof', `--cpu-prof-dir=${scratchFolder()}`];
  const [plain, auto, cpuProf, inspector] = medianCosts(TYPE_CHECK_ROUNDS, [
    () => costOfNode(args, ROOT, node.path),
    recorded(node, 'auto', args),
    () => costOfNode([...cpuProfFlags, ...args], ROOT, node.path),
    recorded(node, 'inspector', args),
  ]);
  // Node 24 leans on Maglev, which the default turns off because its code has no lines.
  const atMost = node.major === 24 ? undefined : 1.35;
  return [
    { ...ratio(node, 'type-check, default ÷ plain run', auto, plain), atMost },
    ratio(node, 'type-check, inspector ÷ plain run', inspector, plain),
    { ...ratio(node, 'type-check, inspector ÷ node --cpu-prof', inspector, cpuProf), atMost: 1.1 },
  ];
}

function ratio({ major }: Node, name: string, { seconds }: Cost, peer: Cost): Measurement {
  const detail = `${seconds.toFixed(2)} s and ${peer.seconds.toFixed(2)} s`;
  return { name: `Node ${major}, ${name}`, value: seconds / peer.seconds, unit: '×', detail };
}
