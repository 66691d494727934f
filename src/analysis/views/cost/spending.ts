/** Whose work a run was, in parts that add up to it. */
import { NONE } from '../../../model/profile';
import type { Slice } from '../../slice/slice';
import { addTo, type Amount } from '../../slice/sums';
import type { NamedFigure } from '../../view-types';
import { namedFigures } from '../functions/functions';
import { destinations } from './cost-parts';
import { partsOfStacks } from './elsewhere';

const OWN_CODE = 'own code';

/**
 * The same parts as beside each line and under the list of lines, joined by name. A builtin that
 * own code calls, such as `JSON.parse`, counts as own code: not every collector can tell them apart.
 */
export function spendingView(slice: Slice): NamedFigure[] {
  const ofCharged = destinations(slice);
  const ofOthers = partsOfStacks(slice);
  const amounts = new Map<string, Amount>();
  slice.index.charges().forEach((payer, stack) => {
    if (slice.stacks.has(stack)) {
      const destination = ofCharged[stack];
      const ofOwnLine =
        destination?.isPackage || destination?.name === 'Node' ? destination.name : OWN_CODE;
      addTo(amounts, payer === NONE ? ofOthers[stack].name : ofOwnLine, slice.stacks.amount(stack));
    }
  });
  return namedFigures(slice, amounts);
}
