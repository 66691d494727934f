/**
 * Zeros after the content. No token takes a zero, so loops need no test for the end, and may read
 * a little past it.
 */
const PADDING = 32;

/** The part of a stream that has arrived and is still needed. */
export class ByteWindow {
  bytes = Buffer.alloc(PADDING);
  view = new DataView(this.bytes.buffer);
  position = 0;
  end = 0;
  /** How much of the stream came before `bytes`. */
  protected dropped = 0;

  /** Steps over the byte if it comes next, and tells whether it did. */
  takeByte(byte: number): boolean {
    const isNext = this.bytes[this.position] === byte;
    if (isNext) {
      this.position++;
    }
    return isNext;
  }

  /** Steps over these bytes if they come next, and tells whether it did. */
  takeBytes(expected: Uint8Array): boolean {
    const { bytes, position } = this;
    for (let index = 0; index < expected.length; index++) {
      if (bytes[position + index] !== expected[index]) {
        return false;
      }
    }
    this.position += expected.length;
    return true;
  }

  dropBefore(start: number): void {
    this.bytes.copyWithin(0, start, this.end + PADDING);
    this.dropped += start;
    this.end -= start;
    this.position = 0;
  }

  append(chunk: Uint8Array): void {
    const size = this.end + chunk.length + PADDING;
    if (size > this.bytes.length) {
      const larger = Buffer.alloc(2 * size);
      this.bytes.copy(larger, 0, 0, this.end);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    this.bytes.set(chunk, this.end);
    this.end += chunk.length;
    this.bytes.fill(0, this.end, this.end + PADDING);
  }
}
