// What recording adds to a TypeScript type-check of about ten seconds, as whole commands.
import { join } from 'node:path';
import { CLI, ROOT, costOfNode, medianCosts, scratchFolder } from './measure';
import type { Cost, Measurement } from './measure';

const ROUNDS = 3;
const TYPE_CHECK = [join(ROOT, 'node_modules', 'typescript', 'lib', 'tsc.js'), '--project', ROOT];

export function run(): Measurement[] {
  const folder = scratchFolder();
  const record = (collector: string): Cost => {
    const flags = ['--collector', collector, '-o', join(folder, 'run.heatline')];
    return costOfNode([CLI, 'record', ...flags, '--', process.execPath, ...TYPE_CHECK]);
  };
  const [plain, cpuProf, inspector, precise] = medianCosts(ROUNDS, [
    () => costOfNode(TYPE_CHECK),
    () => costOfNode(['--cpu-prof', `--cpu-prof-dir=${folder}`, ...TYPE_CHECK]),
    () => record('inspector'),
    () => record('precise'),
  ]);
  return [
    { ...ratio('heatline record ÷ node --cpu-prof', inspector, cpuProf), atMost: 1.1 },
    ratio('node --cpu-prof ÷ plain run', cpuProf, plain),
    ratio('heatline record ÷ plain run', inspector, plain),
    ratio('heatline record --collector precise ÷ plain run', precise, plain),
  ];
}

function ratio(name: string, { seconds }: Cost, peer: Cost): Measurement {
  const detail = `${seconds.toFixed(2)} s and ${peer.seconds.toFixed(2)} s`;
  return { name, value: seconds / peer.seconds, unit: '×', detail };
}
