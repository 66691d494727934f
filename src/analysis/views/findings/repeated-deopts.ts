import type { Slice } from '../../slice/slice';
import type { Finding } from '../../view-types';
import { deoptRows } from '../runtime/deopts';
import { NOTABLE_SHARE } from './evidence';

/** Any hot function is deoptimised once or twice while it warms up. */
const FEWEST_REPEATS = 4;

export function findRepeatedDeopts(slice: Slice): Finding[] {
  const { self } = slice.allFunctions();
  const worst = deoptRows(slice).find(
    ({ category, count, script, functionId }) =>
      category === 'own' &&
      count >= FEWEST_REPEATS &&
      script !== null &&
      slice.showsScript(script) &&
      slice.shareOf(self.values[functionId]) >= NOTABLE_SHARE,
  );
  if (!worst) {
    return [];
  }
  const { name, count, explanation, script, file, line, functionId } = worst;
  return [
    {
      kind: 'repeated-deoptimisation',
      text: `V8 threw away the optimised code of ${name} ${count} times at one place, because ${explanation}. The figure is the function's self time; the run does not show what that cost.`,
      figure: slice.figure(self.amount(functionId)),
      from: { script, file, line, endLine: line, figure: null },
    },
  ];
}
