import { Column } from '../../model/column';
import type { StackIndex } from '../../model/profile';

const GOLDEN_SECTION = 0.618_033_988_75;

/**
 * Splits `samples` in proportion to `weights` into whole numbers that add up to it exactly.
 * What rounding down leaves over goes to the largest remainders.
 */
export function apportion(samples: number, weights: number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const exact = weights.map((weight) => (weight * samples) / total);
  const quotas = exact.map(Math.floor);
  const left = samples - quotas.reduce((sum, quota) => sum + quota, 0);
  const byRemainder = weights.map((_, index) => index);
  byRemainder.sort((a, b) => exact[b] - quotas[b] - (exact[a] - quotas[a]));
  for (const index of byRemainder.slice(0, left)) {
    quotas[index]++;
  }
  return quotas;
}

/**
 * Deals out each node's samples to its lines. V8 counts ticks per line but does not say when they
 * fell, so each line's samples are spread evenly through the node's.
 *
 * A node with 10 samples has 10 slots, of which a line with a share of 3 owns 3 in a row. Samples
 * take the slots in strides of 7: a stride with no divisor in common with the number of slots
 * visits each once, and one near the golden section leaves the smallest gaps at every moment.
 */
export class LineShares {
  // A row for each share. A node's shares are adjacent.
  readonly stack = new Column(Int32Array);
  readonly slotsEnd = new Column(Int32Array);
  // A row for each node.
  private readonly firstShare: Int32Array;
  private readonly lastShare: Int32Array;
  private readonly stride: Int32Array;
  private readonly nextSlot: Int32Array;
  private currentNode = -1;

  constructor(private readonly samplesOfNode: Int32Array) {
    this.firstShare = new Int32Array(samplesOfNode.length);
    this.lastShare = new Int32Array(samplesOfNode.length);
    this.stride = new Int32Array(samplesOfNode.length);
    this.nextSlot = new Int32Array(samplesOfNode.length);
  }

  /** Add all of one node's shares before the next node's. They add up to its samples. */
  add(node: number, stack: StackIndex, samples: number): void {
    const share = this.stack.push(stack);
    if (node === this.currentNode) {
      this.slotsEnd.push(this.slotsEnd.get(share - 1) + samples);
      this.stride[node] ||= strideFor(this.samplesOfNode[node]);
    } else {
      this.currentNode = node;
      this.firstShare[node] = share;
      this.slotsEnd.push(samples);
    }
    this.lastShare[node] = share;
  }

  /** Replaces each sample's node by its stack. */
  deal(samples: Int32Array): void {
    const { firstShare, lastShare, stride, nextSlot, samplesOfNode } = this;
    const stacks = this.stack.toArray();
    const slotsEnd = this.slotsEnd.toArray();
    for (let sample = 0; sample < samples.length; sample++) {
      const node = samples[sample];
      let low = firstShare[node];
      let high = lastShare[node];
      if (low < high) {
        const slot = nextSlot[node];
        const next = slot + stride[node];
        nextSlot[node] = next < samplesOfNode[node] ? next : next - samplesOfNode[node];
        while (low < high) {
          const middle = (low + high) >> 1;
          if (slot < slotsEnd[middle]) {
            high = middle;
          } else {
            low = middle + 1;
          }
        }
      }
      samples[sample] = stacks[low];
    }
  }

  /** For a profile that has counts in place of samples. */
  forEach(visit: (stack: StackIndex, samples: number) => void): void {
    this.samplesOfNode.forEach((samples, node) => {
      let slot = 0;
      for (let share = this.firstShare[node]; slot < samples; share++) {
        visit(this.stack.get(share), this.slotsEnd.get(share) - slot);
        slot = this.slotsEnd.get(share);
      }
    });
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
