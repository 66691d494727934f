import { createReadStream } from 'node:fs';

const NEWLINE = 0x0a;
const BLOCK_BYTES = 1 << 20;

/** Follows a file to which another process appends lines. */
export class AppendedLines {
  /** Where the first line that has not been read whole begins. */
  private offset = 0;

  constructor(private readonly path: string) {}

  async readNew(onLine: (line: string) => void, signal?: AbortSignal): Promise<void> {
    const options = { start: this.offset, highWaterMark: BLOCK_BYTES, signal };
    let pieces: Buffer[] = [];
    for await (let block of createReadStream(this.path, options) as AsyncIterable<Buffer>) {
      for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE)) {
        const line = Buffer.concat([...pieces, block.subarray(0, end)]);
        onLine(line.toString());
        this.offset += line.length + 1;
        pieces = [];
        block = block.subarray(end + 1);
      }
      pieces.push(block);
    }
  }
}
