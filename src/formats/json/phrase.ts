import type { ByteWindow } from './byte-window';

const BLOCK_BYTES = 8;

/** A fixed text of 8 to 16 bytes, which is recognised by comparing two doubles. */
export class Phrase {
  private readonly length: number;
  private readonly head: number;
  private readonly tail: number;

  constructor(text: string) {
    const bytes = Buffer.from(text);
    this.length = bytes.length;
    this.head = bytes.readDoubleLE(0);
    this.tail = bytes.readDoubleLE(bytes.length - BLOCK_BYTES);
  }

  /** Steps over the phrase if it comes next, and tells whether it did. */
  take(window: ByteWindow): boolean {
    const { view, position } = window;
    const end = position + this.length;
    if (
      view.getFloat64(position, true) !== this.head ||
      view.getFloat64(end - BLOCK_BYTES, true) !== this.tail
    ) {
      return false;
    }
    window.position = end;
    return true;
  }
}
