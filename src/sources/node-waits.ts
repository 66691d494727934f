import { FunctionKind, LineGap } from '../model/profile';
import type { RanPlace } from './ran-code';
import type { ShownPlace } from './shown-places';

const IDLE: ShownPlace = {
  func: { name: '(idle)', kind: FunctionKind.Idle },
  line: 0,
  column: 0,
  lineGap: LineGap.None,
};

/**
 * Node blocks a thread while another runs its module hooks, as under tsx. The inspector takes that
 * wait for work, which would count the hooks twice. Gives the frame to put under such a tick.
 */
export function waitUnder({ func: { script }, line }: RanPlace): ShownPlace | undefined {
  const { location, text } = script?.loaded.file ?? {};
  const span = location?.startsWith('node:') ? script?.outline?.lines.spanOf(line) : undefined;
  return span && text?.slice(span.start, span.end).includes('AtomicsWait(') ? IDLE : undefined;
}
