import { HEX_DIGITS } from './escapes';

const COMMA = 0x2c;
const MINUS = 0x2d;
const ZERO = 0x30;
const LETTER_X = 0x78;

/** Thrown for a record that is not as V8 writes it. One object, as a log can have many. */
export const DAMAGED_RECORD = new Error('A record of the V8 log is damaged.');

/** One line of the log, read field by field. It is valid until the next line is read. */
export class LogRecord {
  private bytes: Buffer = Buffer.alloc(0);
  /** The start of the next field; past `end` once the last has been read. */
  private at = 0;
  private end = 0;

  reset(bytes: Buffer, start: number, end: number): void {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
  }

  get hasMore(): boolean {
    return this.at <= this.end;
  }

  /** Passes over the next field if it is `word`. It makes no string, as it runs for every tick. */
  skipIf(word: string): boolean {
    const { bytes, at } = this;
    const stop = at + word.length;
    if (stop > this.end || (stop < this.end && bytes[stop] !== COMMA)) {
      return false;
    }
    for (let index = 0; index < word.length; index++) {
      if (bytes[at + index] !== word.charCodeAt(index)) {
        return false;
      }
    }
    this.at = stop + 1;
    return true;
  }

  integer(): number {
    const isNegative = this.bytes[this.at] === MINUS;
    return isNegative ? -this.digits(this.at + 1, 10) : this.digits(this.at, 10);
  }

  /** User-space addresses have at most 48 bits, which a number holds exactly. */
  address(): number {
    const { bytes, at } = this;
    const hasPrefix = bytes[at] === ZERO && bytes[at + 1] === LETTER_X;
    return this.digits(hasPrefix ? at + 2 : at, 16);
  }

  /** The next field as it is written. */
  text(): string {
    const start = this.at;
    return this.bytes.toString('utf8', start, this.passField());
  }

  /** The next field's bytes, not copied. */
  field(): Buffer {
    const start = this.at;
    return this.bytes.subarray(start, this.passField());
  }

  /**
   * The bytes of all remaining fields but the last `spared`, not copied. V8 does not escape the
   * commas in a function's name, so what follows a name is counted from the end of the line.
   */
  rest(spared: number = 0): Buffer {
    const start = this.at;
    let stop = this.end;
    for (let count = 0; count < spared; count++) {
      do {
        stop--;
      } while (stop >= start && this.bytes[stop] !== COMMA);
    }
    if (stop < start) {
      throw DAMAGED_RECORD;
    }
    this.at = stop + 1;
    return this.bytes.subarray(start, stop);
  }

  /** Returns where the field ends. */
  private passField(): number {
    if (!this.hasMore) {
      throw DAMAGED_RECORD;
    }
    const { bytes, end } = this;
    let stop = this.at;
    while (stop < end && bytes[stop] !== COMMA) {
      stop++;
    }
    this.at = stop + 1;
    return stop;
  }

  private digits(start: number, radix: number): number {
    const { bytes, end } = this;
    let value = 0;
    let at = start;
    for (; at < end && bytes[at] !== COMMA; at++) {
      const digit = HEX_DIGITS[bytes[at]];
      if (digit < 0 || digit >= radix) {
        throw DAMAGED_RECORD;
      }
      value = value * radix + digit;
    }
    if (at === start || value > 2 ** 64) {
      throw DAMAGED_RECORD;
    }
    this.at = at + 1;
    return value;
  }
}
