import type { ByteWindow } from './byte-window';

const SLOT_BITS = 8;
const WORD_BYTES = 4;
const WORDS_PER_KEY = 4;

interface Spelling<Key> {
  key: Key;
  length: number;
  /** The offset of the last word. */
  last: number;
  words: Int32Array;
}

/**
 * The keys that a reader expects in one kind of object. Spelled the plain way, as `"key":`, they
 * are recognised from their bytes with no string made. Each has 2 to 14 characters.
 *
 * The bytes are compared as four 32-bit words. For `hitCount":` those are `hitC`, `ount`, and
 * `nt":` twice: no word may reach past the colon, so the last ones overlap.
 */
export class KeySet<const Key extends string> {
  /** By a hash of the first word. If two keys collide, the second is left to `find`. */
  private readonly slots = new Array<Spelling<Key> | undefined>(1 << SLOT_BITS).fill(undefined);

  constructor(private readonly keys: Key[]) {
    for (const key of keys) {
      const bytes = Buffer.from(`${key}":`);
      const last = bytes.length - WORD_BYTES;
      const words = Int32Array.from({ length: WORDS_PER_KEY }, (_, word) =>
        bytes.readInt32LE(Math.min(word * WORD_BYTES, last)),
      );
      this.slots[slotOf(words[0])] ??= { key, length: bytes.length, last, words };
    }
  }

  /** At a key's opening quote: steps over the key and its colon if it is plain and known. */
  take(window: ByteWindow): Key | undefined {
    const { view } = window;
    const start = window.position + 1;
    const first = view.getInt32(start, true);
    const spelling = this.slots[slotOf(first)];
    if (spelling === undefined) {
      return undefined;
    }
    const { words, last } = spelling;
    if (
      first !== words[0] ||
      view.getInt32(start + Math.min(WORD_BYTES, last), true) !== words[1] ||
      view.getInt32(start + Math.min(2 * WORD_BYTES, last), true) !== words[2] ||
      view.getInt32(start + last, true) !== words[3]
    ) {
      return undefined;
    }
    window.position = start + spelling.length;
    return spelling.key;
  }

  find(text: string): Key | undefined {
    return this.keys.find((key) => key === text);
  }
}

function slotOf(firstWord: number): number {
  return Math.imul(firstWord, 0x9e3779b1) >>> (32 - SLOT_BITS);
}
