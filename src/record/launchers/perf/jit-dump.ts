import { fstatSync, readSync } from 'node:fs';

interface CodeLoad {
  /** Milliseconds on the monotonic clock. */
  time: number;
  size: number;
  /** Of its bytes in the file. */
  position: number;
}

/** Byte offsets in the format that Linux's `jitdump-specification.txt` defines. */
const HEADER = { size: 8, end: 12 };
const RECORD = { kind: 0, size: 4, time: 8, end: 16 };
const CODE_LOAD = { kind: 0, address: 32, codeSize: 40, end: 56 };

/**
 * The machine code that V8 writes under `--perf-prof`. Its line records are not read: they are
 * wrong for inlined code, and damaged on some versions.
 */
export class JitDump {
  private readonly loadsByAddress = new Map<number, CodeLoad[]>();

  constructor(private readonly file: number) {
    const fileSize = fstatSync(file).size;
    let position = this.read(0, HEADER.end).readUInt32LE(HEADER.size);
    while (position < fileSize) {
      const record = this.read(position, CODE_LOAD.end);
      const size = record.readUInt32LE(RECORD.size);
      position += size;
      if (size < RECORD.end || position > fileSize) {
        break; // A killed process leaves its last record unfinished.
      }
      if (record.readUInt32LE(RECORD.kind) === CODE_LOAD.kind) {
        this.addLoad(record, position);
      }
    }
  }

  /** The code of that size which was last put at `address` before `time`. */
  bytesAt(address: number, size: number, time: number): Uint8Array | undefined {
    const load = this.loadsByAddress.get(address)?.findLast((earlier) => earlier.time <= time);
    return load?.size === size ? this.read(load.position, size) : undefined;
  }

  private addLoad(record: Buffer, recordEnd: number): void {
    const address = Number(record.readBigUInt64LE(CODE_LOAD.address));
    const size = Number(record.readBigUInt64LE(CODE_LOAD.codeSize));
    const time = Number(record.readBigUInt64LE(RECORD.time)) / 1e6;
    const loads = this.loadsByAddress.get(address) ?? [];
    loads.push({ time, size, position: recordEnd - size });
    this.loadsByAddress.set(address, loads);
  }

  /** Past the end of the file, it reads zeros. */
  private read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.file, bytes, 0, length, position);
    return bytes;
  }
}
