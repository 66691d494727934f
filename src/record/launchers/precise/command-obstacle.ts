import { findProgram, isNodeExecutable } from '../../command/find-program';
import { parseNodeArguments } from '../../command/node-arguments';
import { featuresOf } from '../../command/node-features';
import type { Invocation } from '../launcher';
import { obstacleInFlags, obstacleInNode, obstacleInSystem } from './obstacles';

/** Only what holds for the whole command. Each process checks for itself as it starts. */
export function findObstacle(program: Invocation): string | undefined {
  const [first, ...args] = program.command;
  const isNode = isNodeExecutable(first);
  const flags = [
    ...(program.env.NODE_OPTIONS?.split(/\s+/) ?? []),
    ...(isNode ? parseNodeArguments(args).flags.map(([name]) => name) : []),
  ];
  const obstacle = obstacleInSystem(process.platform) ?? obstacleInFlags(flags);
  if (obstacle) {
    return obstacle;
  }
  // Any other command is taken to start the Node on its PATH.
  const executable = findProgram(isNode ? first : 'node', program);
  return executable && obstacleInNode(featuresOf(executable, program));
}
