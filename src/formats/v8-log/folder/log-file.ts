import { fstatSync, read } from 'node:fs';
import { promisify } from 'node:util';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { LogReader } from '../log-reader';
import type { NativeSymbols } from '../native/native-symbols';
import { THREAD_MARK_PREFIX } from './thread-mark';

/** Node's start takes 2 to 3 MB of a log, so the first chunk holds the thread's mark. */
const CHUNK_BYTES = 4 << 20;
const MARK_IN_LOG = `,${THREAD_MARK_PREFIX}{`;
/** Disks, quotas and limits on a file's size all count in multiples of this. */
const BLOCK_BYTES = 512;

/** One thread's log on the disk, which V8 may still be writing. */
export class LogFile {
  readonly reader: LogReader;
  private bytesRead = 0;

  constructor(builder: ProfileBuilder, symbols: NativeSymbols, startedAt: number) {
    this.reader = new LogReader(builder, symbols, startedAt);
  }

  /**
   * Whether the disk refused the rest of the log, which V8 does not report. A process that exits
   * can also leave half a record, but only a full disk or a size limit cuts it exactly at a block's
   * end. So does `readMore`, which leaves a starter's log after a whole chunk.
   */
  get wasCutShort(): boolean {
    const { log, splitter } = this.reader;
    return !log.isStarter && this.bytesRead % BLOCK_BYTES === 0 && splitter.endsMidRecord;
  }

  /** Reads up to the present end, or until the log proves to be a starter's. */
  async readMore(descriptor: number, signal?: AbortSignal): Promise<void> {
    const { size } = fstatSync(descriptor);
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size));
    while (this.bytesRead < size && !this.reader.log.isStarter) {
      signal?.throwIfAborted();
      const { bytesRead } = await promisify(read)(
        descriptor,
        chunk,
        0,
        chunk.length,
        this.bytesRead,
      );
      if (bytesRead === 0) {
        break;
      }
      const bytes = chunk.subarray(0, bytesRead);
      if (this.bytesRead === 0 && bytes.includes(MARK_IN_LOG)) {
        this.reader.expectMark();
      }
      this.reader.splitter.write(bytes);
      this.bytesRead += bytesRead;
    }
  }
}
