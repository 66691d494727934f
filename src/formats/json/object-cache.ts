import { Column } from '../../model/column';
import { CLOSE_BRACE } from './byte';
import type { ByteWindow } from './byte-window';

const BLOCK_BYTES = 8;
const OBJECTS_PER_BUCKET = 8;
const NO_RECORD = -1;
const GUESS_START = 16;
const GUESS_END = 48;

// An object's record: these numbers, then its bytes in blocks.
const NEXT_IN_BUCKET = 0;
const PLACE_IN_BUCKET = 1;
const LENGTH = 2;
const VALUE = 3;
const BLOCKS = 4;

/**
 * Remembers a number for each flat JSON object, so that the same bytes are parsed once: most of a
 * large profile is a few thousand call frames over and over. Bytes are compared eight at a time,
 * as doubles, which is exact because text never spells NaN or -0.
 */
export class ObjectCache {
  private readonly buckets: Int32Array;
  private readonly guesses: Int32Array;
  private readonly recordColumn = new Column(Float64Array);
  private records = this.recordColumn.toArray();
  /** Of the object that `measure` saw last. */
  private bucket = 0;

  constructor(private readonly bucketBits: number) {
    this.buckets = new Int32Array(1 << bucketBits).fill(NO_RECORD);
    this.guesses = this.buckets.slice();
  }

  /** At an opening brace: steps over the object if it is known. */
  take(window: ByteWindow): number | undefined {
    // The start of a call frame is its name, which is mostly enough to guess it in one pass.
    const guess = this.guessSlot(window);
    let record = this.guesses[guess];
    if (record === NO_RECORD || !this.matches(record, window)) {
      record = this.find(window);
      if (record === NO_RECORD) {
        return undefined;
      }
      this.guesses[guess] = record;
    }
    window.position += this.records[record + LENGTH] | 0;
    return this.records[record + VALUE] | 0;
  }

  /** Remembers the object from `start` up to the window's position, if it is flat. */
  add(window: ByteWindow, start: number, value: number): void {
    const { recordColumn, buckets } = this;
    const length = this.measure(window, start);
    const next = buckets[this.bucket];
    const place = next === NO_RECORD ? 0 : this.records[next + PLACE_IN_BUCKET] + 1;
    if (start + length !== window.position || length < BLOCK_BYTES || place >= OBJECTS_PER_BUCKET) {
      return;
    }
    buckets[this.bucket] = recordColumn.push(next);
    recordColumn.push(place);
    recordColumn.push(length);
    recordColumn.push(value);
    // The last block overlaps the one before, so that it ends where the object does.
    const lastBlock = window.position - BLOCK_BYTES;
    for (let at = start; at < lastBlock; at += BLOCK_BYTES) {
      recordColumn.push(window.view.getFloat64(at, true));
    }
    recordColumn.push(window.view.getFloat64(lastBlock, true));
    this.records = recordColumn.toArray();
  }

  private find(window: ByteWindow): number {
    this.measure(window, window.position);
    let record = this.buckets[this.bucket];
    while (record !== NO_RECORD && !this.matches(record, window)) {
      record = this.records[record + NEXT_IN_BUCKET] | 0;
    }
    return record;
  }

  private matches(record: number, { view, position, end }: ByteWindow): boolean {
    const { records } = this;
    const lastBlock = position + (records[record + LENGTH] | 0) - BLOCK_BYTES;
    if (lastBlock + BLOCK_BYTES > end) {
      return false;
    }
    let block = record + BLOCKS;
    for (let at = position; at < lastBlock; at += BLOCK_BYTES) {
      if (view.getFloat64(at, true) !== records[block++]) {
        return false;
      }
    }
    return view.getFloat64(lastBlock, true) === records[block];
  }

  private guessSlot({ view, position, end }: ByteWindow): number {
    const stop = Math.min(position + GUESS_END, end);
    let hash = 0;
    for (let at = position + GUESS_START; at < stop; at += BLOCK_BYTES) {
      hash = mix(hash, view.getInt32(at, true), view.getInt32(at + 4, true));
    }
    return this.slotOf(hash);
  }

  private slotOf(hash: number): number {
    return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (32 - this.bucketBits);
  }

  /** Gives the length up to and including the first closing brace, or 0 if there is none yet. */
  private measure({ view, end }: ByteWindow, start: number): number {
    let hash = 0;
    for (let at = start; at < end; at += BLOCK_BYTES) {
      const low = view.getInt32(at, true);
      const high = view.getInt32(at + 4, true);
      const inLow = markClosingBrace(low);
      const inHigh = markClosingBrace(high);
      if ((inLow | inHigh) !== 0) {
        // `mark ^ (mark - 1)` has all bits up to the first mark, or all 32 if there is none.
        const lowMask = inLow ^ (inLow - 1);
        const highMask = inLow === 0 ? inHigh ^ (inHigh - 1) : 0;
        hash = mix(hash, low & lowMask, high & highMask);
        this.bucket = this.slotOf(hash);
        return at - start + BLOCK_BYTES - ((Math.clz32(lowMask) + Math.clz32(highMask)) >> 3);
      }
      hash = mix(hash, low, high);
    }
    return 0;
  }
}

/** Sets the top bit of the first byte that is a closing brace, and of none before it. */
function markClosingBrace(word: number): number {
  const zeroAtBrace = word ^ (CLOSE_BRACE * 0x01010101);
  return (zeroAtBrace - 0x01010101) & ~zeroAtBrace & 0x80808080;
}

function mix(hash: number, low: number, high: number): number {
  return (((hash << 5) | (hash >>> 27)) + (Math.imul(low, 0x9e3779b1) ^ high)) | 0;
}
