import { Column } from './column';

const EMPTY_SLOT = 0;
/** A slot holds the pair's number plus one (0 means empty), and then the pair itself. */
const SLOT_WIDTH = 3;

/**
 * Numbers the distinct pairs of 32-bit integers 0, 1, 2… in the order they are first seen.
 * A `Map` would need a string or an object for each key, and stops at 2^24 entries.
 */
export class PairIndex {
  readonly first = new Column(Int32Array);
  readonly second = new Column(Int32Array);
  /** A hash table with open addressing: a pair whose slot is taken goes in the next free one. */
  private slots = new Int32Array(256 * SLOT_WIDTH);
  private mask = 255;

  get length(): number {
    return this.first.length;
  }

  indexOf(first: number, second: number): number {
    const slot = this.findSlot(first, second);
    const known = this.slots[slot] - 1;
    return known >= 0 ? known : this.add(slot, first, second);
  }

  private add(slot: number, first: number, second: number): number {
    const index = this.first.push(first);
    this.second.push(second);
    this.fill(slot, index, first, second);
    if (2 * this.length > this.mask) {
      this.grow();
    }
    return index;
  }

  private findSlot(first: number, second: number): number {
    const { slots, mask } = this;
    const mixed = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
    for (let place = mixed ^ (mixed >>> 15); ; place++) {
      const slot = (place & mask) * SLOT_WIDTH;
      const difference = (slots[slot + 1] ^ first) | (slots[slot + 2] ^ second);
      if (difference === 0 || slots[slot] === EMPTY_SLOT) {
        return slot;
      }
    }
  }

  private fill(slot: number, index: number, first: number, second: number): void {
    this.slots[slot] = index + 1;
    this.slots[slot + 1] = first;
    this.slots[slot + 2] = second;
  }

  private grow(): void {
    this.slots = new Int32Array(2 * this.slots.length);
    this.mask = 2 * this.mask + 1;
    for (let index = 0; index < this.length; index++) {
      const first = this.first.get(index);
      const second = this.second.get(index);
      this.fill(this.findSlot(first, second), index, first, second);
    }
  }
}
