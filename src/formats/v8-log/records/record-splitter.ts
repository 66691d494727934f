import { constants } from 'node:buffer';
import { DAMAGED_RECORD, LogRecord } from './log-record';

const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;
/** A longer line could not be a script's text. */
const LONGEST_LINE = constants.MAX_STRING_LENGTH;

/** Cuts a log's bytes into records, wherever its chunks happen to end. */
export class RecordSplitter {
  damagedRecords = 0;
  private readonly record = new LogRecord();
  private unfinished: Buffer[] = [];
  private unfinishedLength = 0;

  /** `onRecord` throws `DAMAGED_RECORD` to have a record skipped and counted. */
  constructor(private readonly onRecord: (record: LogRecord) => void) {}

  /** A last line without its newline is never read: a number in it may be cut short. */
  get endsMidRecord(): boolean {
    return this.unfinishedLength > 0;
  }

  write(chunk: Uint8Array): void {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      if (this.endsMidRecord) {
        this.finishLine(bytes.subarray(0, end));
      } else {
        this.readLine(bytes, start, end);
      }
      start = end + 1;
    }
    this.keep(bytes.subarray(start));
  }

  private keep(part: Buffer): void {
    this.unfinishedLength += part.length;
    if (this.unfinishedLength > LONGEST_LINE) {
      this.unfinished = [];
    } else if (part.length > 0) {
      // A copy, since the caller may fill its chunk again.
      this.unfinished.push(Buffer.from(part));
    }
  }

  private finishLine(lastPart: Buffer): void {
    if (this.unfinishedLength + lastPart.length > LONGEST_LINE) {
      this.damagedRecords++;
    } else {
      const line = Buffer.concat([...this.unfinished, lastPart]);
      this.readLine(line, 0, line.length);
    }
    this.unfinished = [];
    this.unfinishedLength = 0;
  }

  private readLine(bytes: Buffer, start: number, newline: number): void {
    const end = bytes[newline - 1] === CARRIAGE_RETURN ? newline - 1 : newline;
    if (end <= start) {
      return;
    }
    this.record.reset(bytes, start, end);
    try {
      this.onRecord(this.record);
    } catch (error) {
      if (error !== DAMAGED_RECORD) {
        throw error;
      }
      this.damagedRecords++;
    }
  }
}
