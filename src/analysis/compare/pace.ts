import { mean, unpairedEstimate, weightedMedian, type Sides } from './statistics';
import { onLogScale, type Observation } from './noise';

/** A colder function's shift is mostly sampling error. */
const LEAST_SHARE = 0.02;

/**
 * How much slower the typical function is on the current side, as a logarithm. Most edits leave
 * most functions alone, so this is the machine's doing. Weights are square roots of sizes, or one
 * function with half of the run would be typical whatever happened to it.
 */
export function typicalShift(functions: Sides<Observation>[]): number {
  const sizes = functions.map(({ base, head }) => mean([...base, ...head].map((it) => it.amount)));
  const least = LEAST_SHARE * sizes.reduce((sum, size) => sum + size, 0);
  const shifts = functions.flatMap((runs, func) =>
    sizes[func] > least
      ? { value: unpairedEstimate(onLogScale(runs).logs).shift, weight: Math.sqrt(sizes[func]) }
      : [],
  );
  return weightedMedian(shifts) ?? 0;
}
