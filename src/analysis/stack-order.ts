import { NONE, type StackIndex, type StackTable } from '../model/profile';
import { Sums, type SelfAndTotal } from './sums';

/** Sorts stacks into numbered groups, such as their innermost function or line. */
export interface Grouping {
  size: number;
  /** `NONE` for a stack in no group. */
  groupOf(stack: StackIndex): number;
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
   * Recursion counts once: in `a > b > a` the inner `a` lies in the stretch that the outer one
   * covers, so its total is not added again.
   */
  sumBy(grouping: Grouping, stacks: SelfAndTotal): SelfAndTotal {
    const self = new Sums(grouping.size);
    const total = new Sums(grouping.size);
    const coveredUntil = new Int32Array(grouping.size);
    for (let position = 0; position < this.stackAt.length; position++) {
      const stack = this.stackAt[position];
      const group = grouping.groupOf(stack);
      if (group === NONE) {
        continue;
      }
      self.addFrom(group, stacks.self, stack);
      if (position >= coveredUntil[group]) {
        total.addFrom(group, stacks.total, stack);
        coveredUntil[group] = position + this.subtreeSize[stack];
      }
    }
    return { self, total };
  }
}
