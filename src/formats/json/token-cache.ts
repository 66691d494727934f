import { Column } from '../../model/column';
import type { ByteWindow } from './byte-window';

const EVERY_BYTE_1 = 0x01010101;
const EVERY_BYTE_128 = 0x80808080 | 0;
const NO_TOKEN = -1;

// A token's record in `records`: these three numbers, then its bytes as 32-bit words.
const NEXT_IN_BUCKET = 0;
const LENGTH = 1;
const VALUE = 2;
const WORDS = 3;

/**
 * Remembers what each token meant, so that its bytes are parsed once. Most of a large profile is
 * the same few keys and call frames over and over, and this knows them four bytes at a time.
 * A token runs up to and including the first `lastByte` after its first byte.
 */
export class TokenCache<T> {
  private readonly values: T[] = [];
  private readonly buckets: Int32Array;
  private readonly recordColumn = new Column(Int32Array);
  private records = this.recordColumn.toArray();
  private readonly lastBytes: number;
  // About the token that `measure` saw last.
  private bucket = 0;
  private lastWord = 0;

  /** `bucketCount` is a power of two. */
  constructor(
    lastByte: number,
    bucketCount: number,
    private readonly capacity: number,
  ) {
    this.lastBytes = Math.imul(lastByte, EVERY_BYTE_1);
    this.buckets = new Int32Array(bucketCount).fill(NO_TOKEN);
  }

  /** Steps over the token at the window's position if it is known. */
  take(window: ByteWindow): T | undefined {
    const { records } = this;
    const { view } = window;
    const start = window.position + 1;
    const length = this.measure(view, start, window.end);
    const wholeWords = (length - 1) >> 2;
    let record = length === 0 ? NO_TOKEN : this.buckets[this.bucket];
    for (; record !== NO_TOKEN; record = records[record + NEXT_IN_BUCKET]) {
      if (records[record + LENGTH] !== length) {
        continue;
      }
      const words = record + WORDS;
      let word = 0;
      while (word < wholeWords && records[words + word] === view.getInt32(start + 4 * word, true)) {
        word++;
      }
      if (word === wholeWords && records[words + word] === this.lastWord) {
        window.position = start + length;
        return this.values[records[record + VALUE]];
      }
    }
    return undefined;
  }

  /** Remembers the bytes from `position` up to the window's position, if they are one token. */
  add(window: ByteWindow, position: number, value: T): void {
    const start = position + 1;
    const length = this.measure(window.view, start, window.end);
    if (start + length !== window.position || this.values.length >= this.capacity) {
      return;
    }
    const { recordColumn } = this;
    this.buckets[this.bucket] = recordColumn.push(this.buckets[this.bucket]);
    recordColumn.push(length);
    recordColumn.push(this.values.push(value) - 1);
    for (let at = start; at + 4 < window.position; at += 4) {
      recordColumn.push(window.view.getInt32(at, true));
    }
    recordColumn.push(this.lastWord);
    this.records = recordColumn.toArray();
  }

  /** Gives the length up to and including the last byte, or 0 if that is not in the window. */
  private measure(view: DataView, start: number, end: number): number {
    const { lastBytes } = this;
    let hash = 0;
    for (let at = start; at < end; at += 4) {
      const word = view.getInt32(at, true);
      // A byte of `differences` is 0 where the last byte is; its top bit in `found` is then set.
      const differences = word ^ lastBytes;
      const found = (differences - EVERY_BYTE_1) & ~differences & EVERY_BYTE_128;
      if (found !== 0) {
        const throughLastByte = found ^ (found - 1);
        this.lastWord = word & throughLastByte;
        hash = Math.imul(hash ^ (hash >>> 15) ^ this.lastWord, 0x9e3779b1);
        this.bucket = (hash >>> 12) & (this.buckets.length - 1);
        return at - start + 4 - (Math.clz32(throughLastByte) >> 3);
      }
      hash = ((hash << 5) + (hash >>> 27) + word) | 0;
    }
    return 0;
  }
}
