import { inMebibytes, LIMITS, overLimit } from '../limits';
import { JsonScanner } from './json-scanner';
import { OUT_OF_BYTES } from './scalar-scanner';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/**
 * Feeds a scanner from a stream. Reading goes in steps, each of which is plain synchronous code.
 * A step that runs out of bytes is run again from its start once there are more, so it must
 * leave nothing behind until it has read its last token.
 */
export class JsonStream {
  readonly scanner = new JsonScanner();
  private readonly chunks: AsyncIterator<Uint8Array>;
  private hasEnded = false;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** Gives the first byte of the document. */
  start(): Promise<number> {
    const { scanner } = this;
    return this.step(() => {
      if (scanner.peek() === BYTE_ORDER_MARK[0]) {
        scanner.position += BYTE_ORDER_MARK.length;
      }
      return scanner.peek();
    });
  }

  /** Throws if anything but white space is left. */
  async finish(): Promise<void> {
    try {
      await this.step(() => this.scanner.peek());
    } catch (error) {
      if (error === OUT_OF_BYTES) {
        return;
      }
      throw error;
    }
    this.scanner.fail();
  }

  async step<T>(read: () => T): Promise<T> {
    for (;;) {
      const start = this.scanner.position;
      try {
        return read();
      } catch (error) {
        await this.rewindAndRefill(error, start);
      }
    }
  }

  /** `readValue` reads or skips the value of each member of an object. */
  async members(readValue: (key: string) => Promise<void>): Promise<void> {
    const { scanner } = this;
    let more = await this.step(() => scanner.enterObject());
    while (more) {
      await readValue(await this.step(() => scanner.key()));
      more = await this.step(() => scanner.nextMember());
    }
  }

  /** Each element of an array is a step, with no `await` between those of one chunk. */
  async elements(readElement: () => void): Promise<void> {
    const { scanner } = this;
    if (!(await this.step(() => scanner.enterArray()))) {
      return;
    }
    await this.step(readElement);
    for (;;) {
      let start = scanner.position;
      try {
        while (scanner.nextElement()) {
          readElement();
          start = scanner.position;
        }
        return;
      } catch (error) {
        await this.rewindAndRefill(error, start);
      }
    }
  }

  /** The step's bytes at least double each time, so its attempts add up to linear time. */
  private async rewindAndRefill(error: unknown, start: number): Promise<void> {
    if (error !== OUT_OF_BYTES) {
      throw error;
    }
    const { scanner } = this;
    const held = scanner.end - start;
    if (held >= LIMITS.jsonValueBytes) {
      throw overLimit(`has a single value of more than ${inMebibytes(LIMITS.jsonValueBytes)}`);
    }
    await this.refill(start, Math.min(2 * held, LIMITS.jsonValueBytes));
    if (scanner.end === held) {
      throw OUT_OF_BYTES;
    }
  }

  /** Drops what is before `start`, and reads until more than `wanted` bytes are held. */
  private async refill(start: number, wanted: number): Promise<void> {
    const { scanner } = this;
    scanner.dropBefore(start);
    while (scanner.end <= wanted && !this.hasEnded) {
      const next = await this.chunks.next();
      if (next.done) {
        this.hasEnded = true;
      } else {
        scanner.append(next.value);
      }
    }
  }
}
