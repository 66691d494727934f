import { LIMITS, overLimit } from '../limits';
import * as Byte from './byte';
import type { KeySet } from './key-set';
import { ScalarScanner } from './scalar-scanner';

/**
 * Reads JSON from bytes, a token at a time, without making objects of it:
 *
 *     for (let more = json.enterObject(); more; more = json.nextMember()) {
 *       if (json.keyIn(KEYS) === 'id') id = json.integer(); else json.skipValue();
 *     }
 *
 * `null` passes for an empty object, array or string, as writers in other languages mean it.
 */
export class JsonScanner extends ScalarScanner {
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
}
