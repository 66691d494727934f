import { FunctionKind, LineGap } from '../../model/profile';
import type { RanPlace } from './ran-code';
import type { ShownPlace } from './shown-places';

const IDLE: ShownPlace = {
  func: { name: '(idle)', kind: FunctionKind.Idle },
  line: 0,
  column: 0,
  lineGap: LineGap.None,
};

/** The scripts that block their thread until another has loaded or compiled a module. */
const WAITING_SCRIPT = /^node:|[\\/]node_modules[\\/]esbuild[\\/]lib[\\/]main\.js$/;
const WAIT = /Atomics\.?[Ww]ait\(/;

/**
 * Under tsx and its like, a thread waits for Node's module hooks and for esbuild. The inspector
 * takes that wait for work. Gives the frame to put under such a tick.
 */
export function waitUnder({ func: { script }, line }: RanPlace): ShownPlace | undefined {
  const { location = '', text = '' } = script?.loaded.file ?? {};
  const span = WAITING_SCRIPT.test(location) ? script?.outline?.lines.spanOf(line) : undefined;
  return span && WAIT.test(text.slice(span.start, span.end)) ? IDLE : undefined;
}
