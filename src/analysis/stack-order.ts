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
   * `stacks` has each stack's self sums. Recursion counts once: in `a > b > a` the inner `a` lies in
   * the stretch that the outer one covers, so it opens no stretch of its own.
   */
  sumBy(grouping: Grouping, stacks: Sums): SelfAndTotal {
    const self = new Sums(grouping.size);
    const stretches = new OpenStretches(grouping.size);
    for (let position = 0; position < this.stackAt.length; position++) {
      stretches.closeBefore(position);
      const stack = this.stackAt[position];
      const group = grouping.groupOf(stack);
      if (group !== NONE) {
        self.addFrom(group, stacks, stack);
        stretches.open(group, position + this.subtreeSize[stack]);
      }
      stretches.add(stacks, stack);
    }
    stretches.closeBefore(this.stackAt.length);
    return { self, total: stretches.totals };
  }
}

/**
 * The groups on the path to the current stack, each with what has been seen under it so far.
 * This needs no total for each stack, which would double the memory of a large profile's view.
 */
class OpenStretches {
  readonly totals: Sums;
  private readonly isOpen: Uint8Array;
  // By depth. A group is open at most once, and depth 0 takes what is in no group.
  private readonly group: Int32Array;
  private readonly end: Int32Array;
  private readonly seen: Sums;
  private depth = 0;

  constructor(groupCount: number) {
    this.totals = new Sums(groupCount);
    this.isOpen = new Uint8Array(groupCount);
    this.group = new Int32Array(groupCount + 1);
    this.end = new Int32Array(groupCount + 1);
    this.seen = new Sums(groupCount + 1);
  }

  open(group: number, end: number): void {
    if (!this.isOpen[group]) {
      this.isOpen[group] = 1;
      this.depth++;
      this.group[this.depth] = group;
      this.end[this.depth] = end;
      this.seen.clear(this.depth);
    }
  }

  add(stacks: Sums, stack: StackIndex): void {
    this.seen.addFrom(this.depth, stacks, stack);
  }

  closeBefore(position: number): void {
    for (; this.depth > 0 && this.end[this.depth] <= position; this.depth--) {
      const group = this.group[this.depth];
      this.isOpen[group] = 0;
      this.totals.addFrom(group, this.seen, this.depth);
      this.seen.addFrom(this.depth - 1, this.seen, this.depth);
    }
  }
}
