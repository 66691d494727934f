/**
 * Cost charges each sample to the innermost frame of own code on its stack. In
 * `handler:12 → validate:4 → zod → JSON.parse` that is `validate:4`, so no sample counts twice.
 */
import { CATEGORIES } from '../../../model/categories';
import { FunctionKind, NONE } from '../../../model/profile';
import type { ProfileIndex } from '../../indexes/profile-index';
import type { Grouping } from '../../indexes/stack-order';
import { Sums } from '../../slice/sums';

const OWN = CATEGORIES.indexOf('own');

/** For each stack, the stack that ends in the frame which pays for it, or `NONE`. */
export type Charges = Int32Array;

export function findCharges(index: ProfileIndex): Charges {
  const { length, parent, inferredCaller } = index.profile.stacks;
  const { kind } = index.profile.functions;
  const categories = index.categories();
  const functionOf = index.byFunction.ofStack;
  const charges = new Int32Array(length);
  for (let stack = 0; stack < length; stack++) {
    const func = functionOf[stack];
    const caller = parent[stack];
    const kindOfFunction: FunctionKind = kind[func];
    if (categories[func] === OWN) {
      charges[stack] = stack;
    } else if (inferredCaller && inferredCaller[stack] !== NONE) {
      charges[stack] = inferredCaller[stack];
    } else if (caller === NONE) {
      charges[stack] = NONE;
    } else {
      // A `Program` frame straight under an own line is `(unknown callee)`, a function that V8 did
      // not record. It may be own code, which would pay for itself, so the line is not charged.
      const isUnknownCallee = kindOfFunction === FunctionKind.Program && charges[caller] === caller;
      charges[stack] = isUnknownCallee ? NONE : charges[caller];
    }
  }
  return charges;
}

/** Cost for the groups of own code, and self for the others. `stacks` has self sums by stack. */
export function costBy(charges: Charges, { size, ofStack }: Grouping, stacks: Sums): Sums {
  const cost = stacks.grouped(ofStack, size);
  for (let stack = 0; stack < charges.length; stack++) {
    const payer = charges[stack];
    if (payer !== NONE && payer !== stack && ofStack[payer] !== NONE) {
      cost.addFrom(ofStack[payer], stacks, stack);
    }
  }
  return cost;
}
