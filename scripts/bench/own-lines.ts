// The headline: with no options, do the user's own lines get the time that they take in libraries?
import { join } from 'node:path';
import { NODES } from '../../test/support/nodes';
import { paintedOn, pointsApart, SELF_TIMED_WORKLOADS, sumOf } from '../../test/support/own-lines';
import type { MsByLine } from '../../test/support/own-lines';
import { CLI, costOfNode, median, ROOT, scratchFolder, type Measurement } from './measure';

const ROUNDS = 3;

interface Round {
  foundPercent: number;
  points: number;
}

export function run(): Measurement[] {
  return SELF_TIMED_WORKLOADS.flatMap((workload) =>
    NODES.flatMap(({ major, path }) => {
      const program = join(ROOT, 'test', 'workloads', workload);
      const rounds = Array.from({ length: ROUNDS }, () => measureRound(path, program));
      const found = median(rounds.map(({ foundPercent }) => foundPercent));
      const points = median(rounds.map((round) => round.points));
      const name = `${workload}, Node ${major}`;
      return [
        { name: `${name}: time found on its lines`, value: found, unit: '%', atLeast: 85 },
        { name: `${name}: split against a plain run`, value: points, unit: 'points', atMost: 10 },
      ];
    }),
  );
}

function measureRound(node: string, program: string): Round {
  const path = join(scratchFolder(), 'run.heatline');
  const plain = JSON.parse(costOfNode([program], ROOT, node).stdout) as MsByLine;
  const recording = costOfNode([CLI, 'record', '-o', path, '--', node, program]);
  const timed = JSON.parse(recording.stdout) as MsByLine;
  const report = costOfNode([CLI, 'report', path, '--view', 'own-lines', '--json']);
  const { rows } = JSON.parse(report.stdout) as { rows: Parameters<typeof paintedOn>[1] };
  const painted = paintedOn(timed, rows, program);
  return {
    foundPercent: (100 * sumOf(painted)) / sumOf(timed),
    points: pointsApart(plain, painted),
  };
}
