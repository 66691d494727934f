import type { Column } from '../../model/column';
import { LIMITS, overLimit } from '../limits';
import * as Byte from './byte';
import { ByteWindow } from './byte-window';
import { TokenCache } from './token-cache';

/** The content is not what was expected. Its message completes "The file …". */
export class JsonFault extends Error {}

/** Thrown at the end of the window. One object serves, so that no stack is captured. */
export const OUT_OF_BYTES = new JsonFault('is incomplete');

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Up to this many digits add up without rounding. */
const EXACT_DIGITS = 15;
const KNOWN_KEYS = 1024;

/**
 * Reads JSON from bytes, a token at a time, without making objects of it:
 *
 *     for (let more = json.enterObject(); more; more = json.nextMember()) {
 *       if (json.key() === 'id') id = json.integer(); else json.skipValue();
 *     }
 *
 * `null` passes for an empty object, array or string, as writers in other languages mean it.
 */
export class JsonScanner extends ByteWindow {
  private readonly keys = new TokenCache<string>(Byte.QUOTE, KNOWN_KEYS, KNOWN_KEYS);

  /** The first byte of the next token. */
  peek(): number {
    const byte = this.bytes[this.position];
    return byte > Byte.SPACE ? byte : this.skipWhiteSpace();
  }

  /** Tells whether there is a first member. */
  enterObject(): boolean {
    return this.enter(Byte.OPEN_BRACE, Byte.CLOSE_BRACE);
  }

  nextMember(): boolean {
    return this.next(Byte.CLOSE_BRACE);
  }

  /** Tells whether there is a first element. */
  enterArray(): boolean {
    return this.enter(Byte.OPEN_BRACKET, Byte.CLOSE_BRACKET);
  }

  nextElement(): boolean {
    return this.next(Byte.CLOSE_BRACKET);
  }

  key(): string {
    if (this.peek() !== Byte.QUOTE) {
      this.fail();
    }
    const key = this.keys.take(this) ?? this.newKey();
    this.expect(Byte.COLON);
    return key;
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

  /** Of a size at which sums stay finite. */
  number(): number {
    const value = this.anyNumber();
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : this.fail(this.position - 1);
  }

  /** Of 32 bits. */
  integer(): number {
    const value = this.anyNumber();
    return (value | 0) === value ? value | 0 : this.fail(this.position - 1);
  }

  optionalInteger(ifNull: number): number {
    return this.takeNull() ? ifNull : this.integer();
  }

  /**
   * After an element of an array, takes as many more as are short whole numbers with no space
   * between them. This loop reads nearly all of a long profile.
   */
  takePlainIntegers(column: Column<Int32Array> | Column<Float64Array>): void {
    const { bytes } = this;
    let { position } = this;
    while (bytes[position] === Byte.COMMA) {
      let at = position + 1;
      let value = bytes[at] - Byte.ZERO;
      if (value <= 0 || value > 9) {
        break;
      }
      let byte = bytes[++at];
      for (; byte >= Byte.ZERO && byte <= Byte.NINE; byte = bytes[++at]) {
        value = (value * 10 + byte - Byte.ZERO) | 0;
      }
      if (byte !== Byte.COMMA || at - position > 10) {
        break;
      }
      column.push(value);
      position = at;
    }
    this.position = position;
  }

  takeNull(): boolean {
    if (this.peek() !== Byte.LOWER_N) {
      return false;
    }
    this.expectWord('null');
    return true;
  }

  skipValue(): void {
    const closers: number[] = [];
    do {
      if (!this.skipOrEnter(closers)) {
        while (closers.length > 0 && !this.next(closers[closers.length - 1])) {
          closers.pop();
        }
      }
      if (closers.length > 0 && closers[closers.length - 1] === Byte.CLOSE_BRACE) {
        this.key();
      }
    } while (closers.length > 0);
  }

  checkDepth(depth: number): void {
    if (depth > LIMITS.jsonDepth) {
      throw overLimit(`is nested more than ${LIMITS.jsonDepth.toLocaleString('en')} levels deep`);
    }
  }

  fail(position: number = this.position): never {
    if (position >= this.end) {
      throw OUT_OF_BYTES;
    }
    throw new JsonFault(`is damaged at byte ${this.dropped + position}`);
  }

  /** Tells whether it entered an object or array that has content. */
  private skipOrEnter(closers: number[]): boolean {
    const first = this.peek();
    if (first === Byte.OPEN_BRACE || first === Byte.OPEN_BRACKET) {
      const closer = first === Byte.OPEN_BRACE ? Byte.CLOSE_BRACE : Byte.CLOSE_BRACKET;
      const hasContent = this.enter(first, closer);
      if (hasContent) {
        this.checkDepth(closers.push(closer));
      }
      return hasContent;
    }
    if (first === Byte.QUOTE) {
      this.skipString();
    } else if (first === Byte.LOWER_T || first === Byte.LOWER_F) {
      this.expectWord(first === Byte.LOWER_T ? 'true' : 'false');
    } else if (!this.takeNull()) {
      this.anyNumber();
    }
    return false;
  }

  private enter(opener: number, closer: number): boolean {
    if (this.peek() !== opener) {
      return this.takeNull() ? false : this.fail();
    }
    this.position++;
    if (this.peek() !== closer) {
      return true;
    }
    this.position++;
    return false;
  }

  private next(closer: number): boolean {
    const byte = this.peek();
    if (byte !== Byte.COMMA && byte !== closer) {
      this.fail();
    }
    this.position++;
    return byte === Byte.COMMA;
  }

  private expect(byte: number): void {
    if (this.peek() !== byte) {
      this.fail();
    }
    this.position++;
  }

  private expectWord(word: string): void {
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

  private newKey(): string {
    const start = this.position;
    // As the name of a property the string is interned, and `switch` then compares addresses.
    const [key] = Object.keys({ [this.string()]: true });
    this.keys.add(this, start, key);
    return key;
  }

  /** Tells whether the string has an escape. */
  private skipString(): boolean {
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

  private anyNumber(): number {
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
