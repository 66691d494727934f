import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** More code objects than fit in the buffer of V8's dump. */
const KEPT = 64;
/** Enough of the log's end to hold their records. */
const LOG_TAIL_BYTES = 256 * 1024;
/** The address and size of a function's machine code. Bytecode has the mark `~` at the end. */
const COMPILED = /^code-creation,JS,\d+,\d+,(0x[\da-f]+),(\d{1,7}),.*[*+^]'?\n/gm;

/**
 * V8 buffers its dump, so a process that is ended by a signal takes the last few kilobytes with it,
 * and the code compiled last is often the hottest. This copies that code from the process's memory.
 */
export class NewestCode {
  private kept: { address: number; bytes: Buffer }[] = [];
  private logPosition = 0;

  constructor(
    private readonly pid: number,
    private readonly log: string,
  ) {}

  /** Throws if the process has ended, or if the system does not let a parent read its memory. */
  update(): void {
    const created = [...this.readNewRecords().matchAll(COMPILED)].slice(-KEPT);
    const copies = created.map(([, address, size]) => ({
      address: Number(address),
      bytes: readAt(`/proc/${this.pid}/mem`, Number(address), Number(size)),
    }));
    this.kept = [...this.kept, ...copies].slice(-KEPT);
  }

  bytesAt(address: number, size: number): Uint8Array | undefined {
    const copy = this.kept.findLast((code) => code.address === address);
    return copy?.bytes.length === size ? copy.bytes : undefined;
  }

  private readNewRecords(): string {
    const { size } = statSync(this.log);
    if (size === this.logPosition) {
      return '';
    }
    const start = Math.max(this.logPosition, size - LOG_TAIL_BYTES);
    const text = readAt(this.log, start, size - start).toString('latin1');
    this.logPosition = start + text.lastIndexOf('\n') + 1;
    return text;
  }
}

function readAt(path: string, position: number, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  } finally {
    closeSync(file);
  }
}
