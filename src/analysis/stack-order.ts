import { inBlocks } from '../model/in-blocks';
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
   * `stacks` has each stack's self sums. Recursion counts once: in `a > b > a` the inner `a` lies in
   * the stretch that the outer one covers, so it opens no stretch of its own.
   */
  totalsBy(grouping: Grouping, stacks: Sums): Sums {
    const { size } = grouping;
    const totals = new Sums(size);
    // The stretches that are open, by depth, and what has been seen in each so far. This needs no
    // total for each stack, which would double the memory of a large view.
    const stretches = {
      isOpen: new Uint8Array(size),
      groupAt: new Int32Array(size + 1),
      endAt: new Int32Array(size + 1),
    };
    const seen = new Sums(size + 1);
    let openStretches = 0;
    inBlocks(0, this.subtreeSize.length, (start, end) => {
      const { stackAt, subtreeSize } = this;
      const { ofStack } = grouping;
      const { isOpen, groupAt, endAt } = stretches;
      const { samples, values } = stacks;
      const { samples: seenSamples, values: seenValues } = seen;
      const { samples: totalSamples, values: totalValues } = totals;
      let depth = openStretches;
      for (let position = start | 0; position < end; position++) {
        const stack = stackAt ? stackAt[position] : position;
        const group = ofStack[stack];
        if (group !== NONE && isOpen[group] === 0) {
          isOpen[group] = 1;
          groupAt[++depth] = group;
          endAt[depth] = position + subtreeSize[stack];
          seenSamples[depth] = seenValues[depth] = 0;
        }
        seenSamples[depth] += samples[stack];
        seenValues[depth] += values[stack];
        for (; endAt[depth] === position + 1; depth--) {
          const closed = groupAt[depth];
          isOpen[closed] = 0;
          totalSamples[closed] += seenSamples[depth];
          totalValues[closed] += seenValues[depth];
          seenSamples[depth - 1] += seenSamples[depth];
          seenValues[depth - 1] += seenValues[depth];
        }
      }
      openStretches = depth;
    });
    return totals;
  }
}

/** Each counts the stack itself. Parents come first, so one pass from the end is enough. */
function subtreeSizes(parent: Int32Array): Int32Array {
  const sizes = new Int32Array(parent.length).fill(1);
  inBlocks(0, parent.length, (start, end) => {
    for (let stack = parent.length - 1 - start; stack >= parent.length - end; stack--) {
      if (parent[stack] !== NONE) {
        sizes[parent[stack]] += sizes[stack];
      }
    }
  });
  return sizes;
}

/** It is if each subtree's rows end within those of its caller's. */
function isDepthFirst(parent: Int32Array, subtreeSize: Int32Array): boolean {
  let result = true;
  inBlocks(0, parent.length, (start, end) => {
    for (let stack = start | 0; stack < end; stack++) {
      const caller = parent[stack];
      if (caller !== NONE && stack + subtreeSize[stack] > caller + subtreeSize[caller]) {
        result = false;
      }
    }
  });
  return result;
}

function depthFirst(parent: Int32Array, subtreeSize: Int32Array): Int32Array {
  const stackAt = new Int32Array(parent.length);
  // By caller plus one, so that the outermost stacks have the first element.
  const nextChildPosition = new Int32Array(parent.length + 1);
  inBlocks(0, parent.length, (start, end) => {
    for (let stack = start | 0; stack < end; stack++) {
      const position = nextChildPosition[parent[stack] + 1];
      nextChildPosition[parent[stack] + 1] += subtreeSize[stack];
      nextChildPosition[stack + 1] = position + 1;
      stackAt[position] = stack;
    }
  });
  return stackAt;
}
