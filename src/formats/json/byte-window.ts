/**
 * Zeros after the content. No token takes a zero, so loops need no test for the end, and may read
 * a little past it.
 */
const PADDING = 32;

/** The part of a stream that has arrived and is still needed. */
export class ByteWindow {
  bytes: Buffer = Buffer.alloc(PADDING);
  view: DataView = new DataView(this.bytes.buffer);
  position = 0;
  end = 0;
  /** How much of the stream came before `bytes`. */
  protected dropped = 0;

  /** Drops what is before `position`, and adds `chunks` at the end. */
  slide(chunks: Uint8Array[]): void {
    const kept = this.bytes.subarray(this.position, this.end);
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, kept.length + PADDING);
    if (size > this.bytes.length) {
      this.bytes = Buffer.alloc(size + (size >> 3));
      this.view = new DataView(this.bytes.buffer);
    }
    this.dropped += this.position;
    this.position = 0;
    this.end = 0;
    for (const part of [kept, ...chunks]) {
      this.bytes.set(part, this.end);
      this.end += part.length;
    }
    this.bytes.fill(0, this.end, this.end + PADDING);
  }
}
