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

/**
 * Deals out each node's samples to its lines. V8 counts ticks per line but does not say when they
 * fell, so each line's samples are spread evenly through the node's.
 *
 * A node with 10 samples has 10 slots, and its lines claim them in strides of 7: a line with a
 * share of 3 gets slots 0, 7 and 4. A stride with no divisor in common with the number of slots
 * visits each once, and one near the golden section leaves the most even gaps.
 */
export class SampleDealer {
  /** The slots of all nodes, one node after another. */
  private readonly stackOfSlot: Int32Array;
  private readonly firstSlot: Int32Array;
  private node = -1;
  private slot = 0;
  private stride = 0;

  constructor(private readonly samplesOfNode: Int32Array) {
    this.firstSlot = new Int32Array(samplesOfNode.length);
    let slots = 0;
    for (let node = 0; node < samplesOfNode.length; node++) {
      this.firstSlot[node] = slots;
      slots += samplesOfNode[node];
    }
    this.stackOfSlot = new Int32Array(slots);
  }

  /** Give all of one node's shares before the next node's. They add up to its samples. */
  addShare(node: number, stack: StackIndex, samples: number): void {
    const slots = this.samplesOfNode[node];
    if (node !== this.node) {
      this.node = node;
      this.slot = 0;
      this.stride = samples === slots ? 1 : strideFor(slots);
    }
    this.slot = this.claim(stack, samples, this.firstSlot[node], slots);
  }

  /** Replaces each sample's node by its stack. */
  deal(samples: Int32Array): void {
    const { stackOfSlot } = this;
    const nextSlot = this.firstSlot.slice();
    for (let sample = 0; sample < samples.length; sample++) {
      samples[sample] = stackOfSlot[nextSlot[samples[sample]]++];
    }
  }

  /** Gives the slot at which the node's next share starts. */
  private claim(stack: StackIndex, samples: number, first: number, slots: number): number {
    const { stackOfSlot, stride } = this;
    let { slot } = this;
    for (let left = samples; left > 0; left--) {
      stackOfSlot[first + slot] = stack;
      slot += stride - slots;
      slot += slots & (slot >> 31); // Wraps round without a branch, which would be mispredicted.
    }
    return slot;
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
