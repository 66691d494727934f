import { Column } from '../../model/column';
import type { StackIndex } from '../../model/profile';

const GOLDEN_SECTION = 0.618_033_988_75;

/**
 * Splits `samples` in proportion to `weights` into whole numbers that add up to it exactly.
 * What rounding down leaves over goes to the largest remainders.
 */
export function apportion(samples: number, weights: number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const quotas = weights.map((weight) => Math.floor((weight * samples) / total));
  const left = quotas.reduce((rest, quota) => rest - quota, samples);
  if (left > 0) {
    const remainders = weights.map((weight, index) => weight * samples - quotas[index] * total);
    const order = weights.map((_, index) => index).sort((a, b) => remainders[b] - remainders[a]);
    order.slice(0, left).forEach((index) => quotas[index]++);
  }
  return quotas;
}

// What is kept of each node, side by side, so that dealing a sample reads one place in memory.
const FIRST_SHARE = 0;
const LAST_SHARE = 1;
const NEXT_SLOT = 2;
/** 0 for a node with one share, whose stack then stands in place of `NEXT_SLOT`. */
const STRIDE = 3;
const NODE_WIDTH = 4;

/**
 * Deals out each node's samples to its lines. V8 counts ticks per line but does not say when they
 * fell, so each line's samples are spread evenly through the node's.
 *
 * A node with 10 samples has 10 slots, of which a first line with a share of 3 owns 0 to 2. The
 * samples take the slots in strides of 7, so that line gets the 1st, 4th and 7th. A stride with no
 * divisor in common with the number of slots visits each once, and one near the golden section
 * leaves the most even gaps.
 */
export class SampleDealer {
  private readonly nodes: Int32Array;
  private readonly stackOfShare = new Column(Int32Array);
  /** The slot after each share's last. */
  private readonly endOfShare = new Column(Int32Array);
  private node = -1;
  private slotsGiven = 0;

  constructor(private readonly samplesOfNode: Int32Array) {
    this.nodes = new Int32Array(NODE_WIDTH * samplesOfNode.length);
  }

  /** Give all of one node's shares before the next node's. They add up to its samples. */
  addShare(node: number, stack: StackIndex, samples: number): void {
    const { nodes } = this;
    const at = NODE_WIDTH * node;
    const slots = this.samplesOfNode[node];
    if (samples === slots) {
      nodes[at + NEXT_SLOT] = stack;
      return;
    }
    const share = this.stackOfShare.push(stack);
    if (node !== this.node) {
      this.node = node;
      this.slotsGiven = 0;
      nodes[at + FIRST_SHARE] = share;
      nodes[at + STRIDE] = strideFor(slots);
    }
    this.slotsGiven += samples;
    this.endOfShare.push(this.slotsGiven);
    nodes[at + LAST_SHARE] = share;
  }

  /** Replaces each sample's node by its stack. */
  deal(samples: Int32Array): void {
    const { nodes } = this;
    const stackOfShare = this.stackOfShare.toArray();
    const endOfShare = this.endOfShare.toArray();
    for (let sample = 0; sample < samples.length; sample++) {
      const at = NODE_WIDTH * samples[sample];
      const slot = nodes[at + NEXT_SLOT];
      if (nodes[at + STRIDE] === 0) {
        samples[sample] = slot;
        continue;
      }
      const last = nodes[at + LAST_SHARE];
      // `x >> 31` is -1 for a negative x, and stands in for branches that would be mispredicted.
      const beyond = slot + nodes[at + STRIDE] - endOfShare[last];
      nodes[at + NEXT_SLOT] = beyond + (endOfShare[last] & (beyond >> 31));
      let share = nodes[at + FIRST_SHARE];
      for (let left = last - share + 1; left > 1; left -= left >> 1) {
        const half = left >> 1;
        share += half & ~((slot - endOfShare[share + half - 1]) >> 31);
      }
      samples[sample] = stackOfShare[share];
    }
  }
}

function strideFor(slots: number): number {
  let stride = Math.round(slots * GOLDEN_SECTION);
  while (greatestCommonDivisor(slots, stride) !== 1) {
    stride++;
  }
  return stride;
}

function greatestCommonDivisor(a: number, b: number): number {
  while (b !== 0) {
    const remainder = a % b;
    a = b;
    b = remainder;
  }
  return a;
}
