import { Column } from './column';

const EMPTY_SLOT = 0;

/**
 * Numbers the distinct pairs of 32-bit integers 0, 1, 2… in the order they are first seen.
 * A `Map` would need a string or an object for each key, and stops at 2^24 entries.
 */
export class PairIndex {
  readonly first = new Column(Int32Array);
  readonly second = new Column(Int32Array);
  /** Open addressing. A slot holds a pair's number plus one. */
  private slots = new Int32Array(256);

  get length(): number {
    return this.first.length;
  }

  indexOf(first: number, second: number): number {
    const slot = this.findSlot(first, second);
    if (this.slots[slot] !== EMPTY_SLOT) {
      return this.slots[slot] - 1;
    }
    const index = this.first.push(first);
    this.second.push(second);
    this.slots[slot] = index + 1;
    if (2 * this.length > this.slots.length) {
      this.grow();
    }
    return index;
  }

  private findSlot(first: number, second: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    const mixed = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    while (slots[slot] !== EMPTY_SLOT) {
      const index = slots[slot] - 1;
      if (this.first.get(index) === first && this.second.get(index) === second) {
        break;
      }
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private grow(): void {
    this.slots = new Int32Array(2 * this.slots.length);
    for (let index = 0; index < this.length; index++) {
      this.slots[this.findSlot(this.first.get(index), this.second.get(index))] = index + 1;
    }
  }
}
