import { LIMITS, overLimit } from '../limits';
import * as Byte from './byte';
import { ByteWindow } from './byte-window';
import { SHORT_DIGITS } from './integer-run';
import type { KeySet } from './key-set';

/** The content is not what was expected. Its message completes "The file …". */
export class JsonFault extends Error {}

/** Thrown at the end of the window. One object serves, so that no stack is captured. */
export const OUT_OF_BYTES = new JsonFault('is incomplete');

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Up to this many digits add up without rounding. */
const EXACT_DIGITS = 15;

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
    const key = this.peek() === Byte.QUOTE ? this.string() : this.fail();
    this.expect(Byte.COLON);
    return key;
  }

  /** Much faster than `key`. Gives nothing for a key that is not in the set. */
  keyIn<Key extends string>(keys: KeySet<Key>): Key | undefined {
    return (this.peek() === Byte.QUOTE ? keys.take(this) : undefined) ?? keys.find(this.key());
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

  skipValue(): void {
    const closers: number[] = [];
    do {
      if (!this.skipOrEnter(closers)) {
        while (closers.length > 0 && !this.next(closers[closers.length - 1])) {
          closers.pop();
        }
      }
      if (closers.length > 0 && closers[closers.length - 1] === Byte.CLOSE_BRACE) {
        this.skipString();
        this.expect(Byte.COLON);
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

  /** Reads the usual case of a few digits before a comma or a closer, or else gives -1. */
  private shortInteger(): number {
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
