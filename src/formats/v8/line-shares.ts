import { NONE, type StackIndex } from '../../model/profile';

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
 * A node with 10 samples has 10 slots, which its samples take in order. The lines fill the slots in
 * strides of 7, so a first line with a share of 3 gets slots 0, 7 and 4. A stride with no divisor in
 * common with the number of slots visits each once, and one near the golden section leaves the most
 * even gaps.
 */
export class SampleDealer {
  private readonly stackInSlot: Int32Array;
  private readonly nextSlotOfNode: Int32Array;
  private node = NONE;
  // These four describe that node's slots.
  private firstSlot = 0;
  private slots = 0;
  private stride = 0;
  private slot = 0;

  constructor(
    private readonly samplesOfNode: Int32Array,
    samples: number,
  ) {
    this.stackInSlot = new Int32Array(samples);
    this.nextSlotOfNode = new Int32Array(samplesOfNode.length);
  }

  /** Give all of one node's shares before the next node's. They add up to its samples. */
  addShare(node: number, stack: StackIndex, samples: number): void {
    if (node !== this.node) {
      this.node = node;
      this.firstSlot += this.slots;
      this.nextSlotOfNode[node] = this.firstSlot;
      this.slots = this.samplesOfNode[node];
      this.stride = strideFor(this.slots);
      this.slot = 0;
    }
    for (let left = samples; left > 0; left--) {
      this.stackInSlot[this.firstSlot + this.slot] = stack;
      this.slot = (this.slot + this.stride) % this.slots;
    }
  }

  /** Replaces each sample's node by its stack. */
  deal(samples: Int32Array): void {
    const { stackInSlot, nextSlotOfNode } = this;
    for (let sample = 0; sample < samples.length; sample++) {
      const slot = nextSlotOfNode[samples[sample]]++;
      samples[sample] = stackInSlot[slot];
    }
  }
}

function strideFor(slots: number): number {
  let stride = Math.round(slots * GOLDEN_SECTION) - 1;
  do {
    stride++;
  } while (greatestCommonDivisor(slots, stride) !== 1);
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
