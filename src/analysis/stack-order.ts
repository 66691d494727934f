import { NONE, type StackTable } from '../model/profile';
import { Sums } from './sums';

/** Sorts stacks into numbered groups, such as their innermost function or line. */
export interface Grouping {
  size: number;
  /** `NONE` for a stack in no group. */
  ofStack: Int32Array;
}

/** The stacks in depth-first order, where everything that a stack called follows it unbroken. */
export class StackOrder {
  private readonly stackAt: Int32Array;
  private readonly subtreeSize: Int32Array;

  constructor({ length, parent }: StackTable) {
    const subtreeSize = new Int32Array(length).fill(1);
    for (let stack = length - 1; stack >= 0; stack--) {
      if (parent[stack] !== NONE) {
        subtreeSize[parent[stack]] += subtreeSize[stack];
      }
    }
    const stackAt = new Int32Array(length);
    const nextChildPosition = new Int32Array(length);
    let nextRootPosition = 0;
    for (let stack = 0; stack < length; stack++) {
      const caller = parent[stack];
      const position = caller === NONE ? nextRootPosition : nextChildPosition[caller];
      if (caller === NONE) {
        nextRootPosition += subtreeSize[stack];
      } else {
        nextChildPosition[caller] += subtreeSize[stack];
      }
      stackAt[position] = stack;
      nextChildPosition[stack] = position + 1;
    }
    this.stackAt = stackAt;
    this.subtreeSize = subtreeSize;
  }

  /**
   * `stacks` has each stack's self sums. Recursion counts once: in `a > b > a` the inner `a` lies in
   * the stretch that the outer one covers, so it opens no stretch of its own.
   */
  totalsBy({ size, ofStack }: Grouping, stacks: Sums): Sums {
    const { stackAt, subtreeSize } = this;
    const { samples, values } = stacks;
    const totals = new Sums(size);
    // The stretches that are open, by depth, and what had been seen in the one around each when it
    // began. This needs no total for each stack, which would double the memory of a large view.
    const isOpen = new Uint8Array(size);
    const groupAt = new Int32Array(size + 1);
    const endAt = new Int32Array(size + 1);
    const seenBefore = new Sums(size + 1);
    let depth = 0;
    let seenSamples = 0;
    let seenValue = 0;
    for (let position = 0; position < stackAt.length; position++) {
      const stack = stackAt[position];
      const group = ofStack[stack];
      if (group !== NONE && isOpen[group] === 0) {
        isOpen[group] = 1;
        groupAt[++depth] = group;
        endAt[depth] = position + subtreeSize[stack];
        seenBefore.samples[depth] = seenSamples;
        seenBefore.values[depth] = seenValue;
        seenSamples = seenValue = 0;
      }
      seenSamples += samples[stack];
      seenValue += values[stack];
      for (; endAt[depth] === position + 1; depth--) {
        isOpen[groupAt[depth]] = 0;
        totals.add(groupAt[depth], seenSamples, seenValue);
        seenSamples += seenBefore.samples[depth];
        seenValue += seenBefore.values[depth];
      }
    }
    return totals;
  }
}
