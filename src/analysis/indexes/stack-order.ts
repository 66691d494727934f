import { NONE, type StackTable } from '../../model/profile';
import { Sums } from '../slice/sums';

/** Sorts stacks into numbered groups, such as their innermost function or line. */
export interface Grouping {
  size: number;
  /** `NONE` for a stack in no group. */
  ofStack: Int32Array;
}

/** The stacks in depth-first order, where everything that a stack called follows it unbroken. */
export class StackOrder {
  /** `null` if the table is in that order, as one made from V8's call tree is. */
  private readonly stackAt: Int32Array | null;
  private readonly subtreeSize: Int32Array;

  constructor({ parent }: StackTable) {
    this.subtreeSize = subtreeSizes(parent);
    this.stackAt = isDepthFirst(parent, this.subtreeSize)
      ? null
      : depthFirst(parent, this.subtreeSize);
  }

  /**
   * `stacks` has each stack's self sums. A stack and all that it called form one stretch of the
   * order, and a group's total is the sum of its stretches. Recursion counts once: in `a → b → a`
   * the inner `a` lies in the stretch of the outer one, so it opens no stretch of its own.
   */
  totalsBy(grouping: Grouping, stacks: Sums): Sums {
    const { size, ofStack } = grouping;
    const { stackAt, subtreeSize } = this;
    const totals = new Sums(size);
    // The open stretches are nested, the innermost at `depth`. Each has a group, an end, and the
    // sums seen in it so far. A total for every stack would double the memory of a large view.
    const isOpen = new Uint8Array(size);
    const groupAt = new Int32Array(size + 1);
    const endAt = new Int32Array(size + 1);
    const seen = new Sums(size + 1);
    let depth = 0;
    for (let position = 0; position < subtreeSize.length; position++) {
      const stack = stackAt ? stackAt[position] : position;
      const group = ofStack[stack];
      if (group !== NONE && isOpen[group] === 0) {
        isOpen[group] = 1;
        groupAt[++depth] = group;
        endAt[depth] = position + subtreeSize[stack];
        seen.clear(depth);
      }
      seen.addFrom(depth, stacks, stack);
      for (; endAt[depth] === position + 1; depth--) {
        isOpen[groupAt[depth]] = 0;
        totals.addFrom(groupAt[depth], seen, depth);
        seen.addFrom(depth - 1, seen, depth);
      }
    }
    return totals;
  }
}

/** Each counts the stack itself. Parents come first, so one pass from the end is enough. */
function subtreeSizes(parent: Int32Array): Int32Array {
  const sizes = new Int32Array(parent.length).fill(1);
  for (let stack = parent.length - 1; stack >= 0; stack--) {
    if (parent[stack] !== NONE) {
      sizes[parent[stack]] += sizes[stack];
    }
  }
  return sizes;
}

/** The table is in depth-first order if each subtree's rows end within its caller's. */
function isDepthFirst(parent: Int32Array, subtreeSize: Int32Array): boolean {
  for (let stack = 0; stack < parent.length; stack++) {
    const caller = parent[stack];
    if (caller !== NONE && stack + subtreeSize[stack] > caller + subtreeSize[caller]) {
      return false;
    }
  }
  return true;
}

function depthFirst(parent: Int32Array, subtreeSize: Int32Array): Int32Array {
  const stackAt = new Int32Array(parent.length);
  // Indexed by caller plus one, so that the outermost stacks, whose caller is `NONE`, use index 0.
  const nextChildPosition = new Int32Array(parent.length + 1);
  for (let stack = 0; stack < parent.length; stack++) {
    const position = nextChildPosition[parent[stack] + 1];
    nextChildPosition[parent[stack] + 1] += subtreeSize[stack];
    nextChildPosition[stack + 1] = position + 1;
    stackAt[position] = stack;
  }
  return stackAt;
}
