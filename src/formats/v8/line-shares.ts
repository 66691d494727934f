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

/**
 * Deals out each node's samples to its lines. V8 counts ticks per line but does not say when they
 * fell, so each line's samples are spread evenly through the node's.
 *
 * A node with 10 samples has 10 slots, and its lines claim them in strides of 7: a line with a
 * share of 3 gets slots 0, 7 and 4. A stride with no divisor in common with the number of slots
 * visits each once, and one near the golden section leaves the most even gaps.
 */
export class SampleDealer {
  /**
   * The slots of all nodes, one node after another. Each holds the number of a share within its
   * node. Dealing visits them in no order, so the smaller they are the faster it goes.
   */
  private readonly shareOfSlot: Uint8Array | Int32Array;
  private readonly stackOfShare = new Column(Int32Array);
  /** For each node, its next slot and its first share, side by side. */
  private readonly places: Int32Array;
  private node = -1;
  private firstSlot = 0;
  private slots = 0;
  private nextSlot = 0;
  private stride = 0;

  constructor(
    private readonly samplesOfNode: Int32Array,
    samples: number,
    mostSharesOfNode: number,
  ) {
    this.shareOfSlot = mostSharesOfNode <= 256 ? new Uint8Array(samples) : new Int32Array(samples);
    this.places = new Int32Array(2 * samplesOfNode.length);
  }

  /** Give all of one node's shares before the next node's. They add up to its samples. */
  addShare(node: number, stack: StackIndex, samples: number): void {
    const share = this.stackOfShare.push(stack);
    if (node === this.node) {
      this.stride ||= strideFor(this.slots);
      this.nextSlot = this.claim(share - this.places[2 * node + 1], samples);
      return;
    }
    // The first share has the number 0, and so owns every slot that the others leave.
    this.node = node;
    this.firstSlot += this.slots;
    this.slots = this.samplesOfNode[node];
    this.nextSlot = 0;
    this.stride = 0;
    this.places[2 * node] = this.firstSlot;
    this.places[2 * node + 1] = share;
  }

  /** Replaces each sample's node by its stack. */
  deal(samples: Int32Array): void {
    const { shareOfSlot, places } = this;
    const stackOfShare = this.stackOfShare.toArray();
    for (let sample = 0; sample < samples.length; sample++) {
      const place = 2 * samples[sample];
      samples[sample] = stackOfShare[places[place + 1] + shareOfSlot[places[place]++]];
    }
  }

  /** Gives the slot at which the node's next share starts. */
  private claim(share: number, samples: number): number {
    const { shareOfSlot, firstSlot, slots, stride } = this;
    let slot = this.nextSlot;
    for (let left = samples; left > 0; left--) {
      shareOfSlot[firstSlot + slot] = share;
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
