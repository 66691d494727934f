import { Column } from '../../model/column';
import { CLOSE_BRACE } from './byte';
import type { ByteWindow } from './byte-window';

const WORD_BYTES = 8;
/** Bytes are compared a block at a time. A block is four words. */
const BLOCK_BYTES = 32;
const MOST_OBJECTS = 500_000;
const NO_RECORD = -1;
/** The bytes that are hashed to guess which object comes next. A call frame has its name there. */
const GUESS_START = 16;
const GUESS_END = 48;
const GUESSES_PER_SLOT = 2;

/**
 * Reads an object that is not in the cache, and gives its number. `text` runs up to `end`, just
 * after the first closing brace, and is empty if there is none yet. The number is remembered only
 * if the window's position is left at `end`.
 */
type ReadObject = (text: string, end: number) => number;

// An object's record: these numbers, then its bytes in blocks. The last block overlaps the one
// before, so that it ends where the object does.
const LENGTH = 0;
const VALUE = 1;
const WORDS = 2;

/**
 * Remembers a number for each flat JSON object, so that the same bytes are parsed once: most of a
 * large profile is a few thousand call frames over and over.
 *
 * An object is looked up by its text. Making that string is slow, so the cache first guesses: it
 * hashes the start of the object, and compares the bytes with those of the last two objects that
 * had this hash. It compares eight bytes at a time, read as a double. That is exact, because no
 * text has the bytes of NaN or -0, the only doubles for which `!==` does not follow the bytes.
 */
export class ObjectCache {
  private readonly guesses: Int32Array;
  private readonly recordOfText = new Map<string, number>();
  private readonly recordColumn = new Column(Float64Array);
  private records = this.recordColumn.toArray();

  constructor(private readonly guessBits: number) {
    this.guesses = new Int32Array(GUESSES_PER_SLOT << guessBits).fill(NO_RECORD);
  }

  /** At an opening brace: steps over the object and gives its number. */
  take(window: ByteWindow, read: ReadObject): number {
    const slot = GUESSES_PER_SLOT * this.guessSlot(window);
    for (let guess = slot; guess < slot + GUESSES_PER_SLOT; guess++) {
      const record = this.guesses[guess];
      if (record !== NO_RECORD && this.matches(record, window)) {
        window.position += this.records[record + LENGTH] | 0;
        return this.records[record + VALUE] | 0;
      }
    }
    return this.takeByText(window, slot, read);
  }

  private takeByText(window: ByteWindow, slot: number, read: ReadObject): number {
    const { bytes, position: start } = window;
    const brace = bytes.indexOf(CLOSE_BRACE, start);
    const end = brace >= 0 && brace < window.end ? brace + 1 : start;
    const text = bytes.toString('utf8', start, end);
    const record = this.recordOfText.get(text);
    if (record !== undefined) {
      this.addGuess(slot, record);
      window.position = end;
      return this.records[record + VALUE] | 0;
    }
    const value = read(text, end);
    const isFlat = window.position === end;
    if (isFlat && end - start >= BLOCK_BYTES && this.recordOfText.size < MOST_OBJECTS) {
      const added = this.addRecord(window.view, start, end, value);
      this.recordOfText.set(text, added);
      this.addGuess(slot, added);
    }
    return value;
  }

  private addGuess(slot: number, record: number): void {
    this.guesses[slot + 1] = this.guesses[slot];
    this.guesses[slot] = record;
  }

  private addRecord(view: DataView, start: number, end: number, value: number): number {
    const { recordColumn } = this;
    const record = recordColumn.length;
    const mostWords = Math.ceil((end - start + BLOCK_BYTES) / WORD_BYTES);
    const records = recordColumn.roomFor(WORDS + mostWords);
    records[record + LENGTH] = end - start;
    records[record + VALUE] = value;
    let word = record + WORDS;
    for (let next = start; next < end; next += BLOCK_BYTES) {
      const block = Math.min(next, end - BLOCK_BYTES);
      for (let at = block; at < block + BLOCK_BYTES; at += WORD_BYTES) {
        records[word++] = view.getFloat64(at, true);
      }
    }
    recordColumn.length = word;
    this.records = records;
    return record;
  }

  private matches(record: number, window: ByteWindow): boolean {
    const { records } = this;
    const { view, position } = window;
    const end = position + (records[record + LENGTH] | 0);
    if (end > window.end) {
      return false;
    }
    let word = record + WORDS;
    for (let next = position; next < end; next += BLOCK_BYTES) {
      const at = Math.min(next, end - BLOCK_BYTES);
      if (
        view.getFloat64(at, true) !== records[word++] ||
        view.getFloat64(at + WORD_BYTES, true) !== records[word++] ||
        view.getFloat64(at + 2 * WORD_BYTES, true) !== records[word++] ||
        view.getFloat64(at + 3 * WORD_BYTES, true) !== records[word++]
      ) {
        return false;
      }
    }
    return true;
  }

  private guessSlot({ view, position, end }: ByteWindow): number {
    const stop = Math.min(position + GUESS_END, end);
    let hash = 0;
    for (let at = position + GUESS_START; at < stop; at += WORD_BYTES) {
      const mixed = Math.imul(view.getInt32(at, true), 0x9e3779b1) ^ view.getInt32(at + 4, true);
      hash = (((hash << 5) | (hash >>> 27)) + mixed) | 0;
    }
    return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (32 - this.guessBits);
  }
}
