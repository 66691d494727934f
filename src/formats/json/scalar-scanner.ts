import * as Byte from './byte';
import { ByteWindow } from './byte-window';
import { SHORT_DIGITS } from './integer-run';

/** The content is not what was expected. Its message completes "The file …". */
export class JsonFault extends Error {}

/** Thrown at the end of the window. One object serves, so that no stack is captured. */
export const OUT_OF_BYTES = new JsonFault('is incomplete');

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Up to this many digits add up without rounding. */
const EXACT_DIGITS = 15;

/** Reads JSON's strings, numbers and words from bytes. */
export class ScalarScanner extends ByteWindow {
  /** The first byte of the next token. */
  peek(): number {
    const byte = this.bytes[this.position];
    return byte > Byte.SPACE ? byte : this.skipWhiteSpace();
  }

  string(): string {
    if (this.takeNull()) {
      return '';
    }
    const start = this.position;
    if (!this.skipString()) {
      return this.bytes.toString('utf8', start + 1, this.position - 1);
    }
    try {
      return JSON.parse(this.bytes.toString('utf8', start, this.position)) as string;
    } catch {
      return this.fail(start);
    }
  }

  /** For an id, which some writers give as a number and others as a string. */
  stringOrNumber(): string {
    const first = this.peek();
    return first === Byte.QUOTE || first === Byte.LOWER_N ? this.string() : String(this.number());
  }

  /** Refuses a number so large that a sum of them could overflow. */
  number(): number {
    const value = this.anyNumber();
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : this.fail(this.position - 1);
  }

  /** Refuses all but a whole number that fits in 32 bits. */
  integer(): number {
    const value = this.shortInteger();
    return value >= 0 ? value : this.unusualInteger();
  }

  optionalInteger(ifNull: number): number {
    const value = this.shortInteger();
    if (value >= 0) {
      return value;
    }
    return this.takeNull() ? ifNull : this.unusualInteger();
  }

  takeNull(): boolean {
    if (this.peek() !== Byte.LOWER_N) {
      return false;
    }
    this.expectWord('null');
    return true;
  }

  fail(position: number = this.position): never {
    if (position >= this.end) {
      throw OUT_OF_BYTES;
    }
    throw new JsonFault(`is damaged at byte ${this.dropped + position}`);
  }

  protected expect(byte: number): void {
    if (this.peek() !== byte) {
      this.fail();
    }
    this.position++;
  }

  protected expectWord(word: string): void {
    for (let index = 0; index < word.length; index++, this.position++) {
      if (this.bytes[this.position] !== word.charCodeAt(index)) {
        this.fail();
      }
    }
  }

  private skipWhiteSpace(): number {
    const { bytes } = this;
    let { position } = this;
    let byte = bytes[position];
    while (
      byte === Byte.SPACE ||
      byte === Byte.LINE_FEED ||
      byte === Byte.CARRIAGE_RETURN ||
      byte === Byte.TAB
    ) {
      byte = bytes[++position];
    }
    this.position = position;
    return byte > Byte.SPACE ? byte : this.fail();
  }

  /** Tells whether the string has an escape. */
  protected skipString(): boolean {
    this.expect(Byte.QUOTE);
    const { bytes } = this;
    let at = this.position;
    let hasEscape = false;
    for (let byte = bytes[at]; byte !== Byte.QUOTE; byte = bytes[++at]) {
      if (byte === Byte.BACKSLASH) {
        hasEscape = true;
        at++;
      } else if (byte < Byte.SPACE) {
        this.fail(at);
      }
    }
    this.position = at + 1;
    return hasEscape;
  }

  /** Reads the usual case of a few digits before a comma or a closer, or else gives -1. */
  shortInteger(): number {
    const { bytes, position } = this;
    let at = position;
    let value = 0;
    let byte = bytes[at];
    for (; byte >= Byte.ZERO && byte <= Byte.NINE; byte = bytes[++at]) {
      value = (Math.imul(value, 10) + byte - Byte.ZERO) | 0;
    }
    const digits = at - position;
    const isPlain = digits === 1 || (digits > 1 && bytes[position] !== Byte.ZERO);
    const isWhole = byte === Byte.COMMA || byte === Byte.CLOSE_BRACE || byte === Byte.CLOSE_BRACKET;
    if (!isPlain || !isWhole || digits > SHORT_DIGITS) {
      return -1;
    }
    this.position = at;
    return value;
  }

  private unusualInteger(): number {
    const value = this.anyNumber();
    return (value | 0) === value ? value | 0 : this.fail(this.position - 1);
  }

  protected anyNumber(): number {
    const first = this.peek();
    const { bytes, position } = this;
    const digits = first === Byte.MINUS ? position + 1 : position;
    let at = digits;
    let value = 0;
    let byte = bytes[at];
    for (; byte >= Byte.ZERO && byte <= Byte.NINE; byte = bytes[++at]) {
      value = value * 10 + (byte - Byte.ZERO);
    }
    const length = at - digits;
    const isPlain = length === 1 || (length > 1 && bytes[digits] !== Byte.ZERO);
    if (!isPlain || length > EXACT_DIGITS || at >= this.end || isInNumber(byte)) {
      return this.unusualNumber();
    }
    this.position = at;
    return first === Byte.MINUS ? -value : value;
  }

  private unusualNumber(): number {
    const start = this.position;
    while (isInNumber(this.bytes[this.position])) {
      this.position++;
    }
    if (this.position >= this.end) {
      throw OUT_OF_BYTES;
    }
    const text = this.bytes.toString('latin1', start, this.position);
    return NUMBER.test(text) ? Number(text) : this.fail(start);
  }
}

function isInNumber(byte: number): boolean {
  return (
    (byte >= Byte.ZERO && byte <= Byte.NINE) ||
    byte === Byte.DOT ||
    byte === Byte.LOWER_E ||
    byte === Byte.UPPER_E ||
    byte === Byte.MINUS ||
    byte === Byte.PLUS
  );
}
