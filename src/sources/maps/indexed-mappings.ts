import type { SourceMapSegment } from '@jridgewell/trace-mapping';
import { countWhile } from '../../model/count-while';
import type { Mappings } from './mappings';

const SEGMENTS_PER_BOOKMARK = 256;
const SAMPLED_ONE_IN = 16;

const COMMA = 0x2c;
const SEMICOLON = 0x3b;
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const VALUE_OF_DIGIT = Uint8Array.from({ length: 128 }, (_, code) =>
  Math.max(0, DIGITS.indexOf(String.fromCharCode(code))),
);
/** Each digit has 5 bits of a number, and this bit if more follow. */
const MORE_DIGITS = 32;

/**
 * The mappings of a very large bundle, left encoded to save memory. A segment is stored as its
 * difference from the one before, so decoding cannot start just anywhere. A bookmark saves the
 * decoder's state every few hundred segments, and a look-up decodes from the nearest one.
 */
export class IndexedMappings implements Mappings {
  /** The last range that was decoded. The next look-ups mostly fall inside it. */
  private latest = { line: -1, from: 0, to: 0, segments: [] as SourceMapSegment[] };

  private constructor(private readonly bookmarks: Cursor[]) {}

  /** `undefined` if some line's segments are out of order, which the format allows. */
  static of(encoded: string): IndexedMappings | undefined {
    const cursor = new Cursor(encoded);
    const bookmarks = [cursor.copy()];
    let [line, column] = [0, 0];
    for (let segments = 1; cursor.advance(); segments++) {
      if (cursor.line === line && cursor.column < column) {
        return undefined;
      }
      ({ line, column } = cursor);
      if (segments % SEGMENTS_PER_BOOKMARK === 0) {
        bookmarks.push(cursor.copy());
      }
    }
    return new IndexedMappings(bookmarks);
  }

  segmentsIn(line: number, from: number, to: number): SourceMapSegment[] {
    const { latest } = this;
    if (line !== latest.line || from < latest.from || to > latest.to) {
      this.latest = { line, from, to, segments: this.decode(line, from, to) };
    }
    return this.latest.segments;
  }

  private decode(line: number, from: number, to: number): SourceMapSegment[] {
    const before = countWhile(
      this.bookmarks,
      (mark) => mark.line < line || (mark.line === line && mark.column < from),
    );
    // A bookmark stands after its segment, which may be the last one before `from`.
    const cursor = this.bookmarks[Math.max(0, before - 2)].copy();
    const segments = [];
    while (cursor.advance() && cursor.line <= line) {
      if (cursor.line === line) {
        segments.push(cursor.segment());
        if (cursor.column > to) {
          break;
        }
      }
    }
    return segments;
  }

  *sample(): Generator<SourceMapSegment> {
    const cursor = this.bookmarks[0].copy();
    for (let segments = 0; cursor.advance(); segments++) {
      if (segments % SAMPLED_ONE_IN === 0) {
        yield cursor.segment();
      }
    }
  }
}

class Cursor {
  line = 0;
  private offset = 0;
  /** The five fields of a segment, and how many of them the current one has. */
  private sums = [0, 0, 0, 0, 0];
  private fields = 0;

  constructor(private readonly encoded: string) {}

  get column(): number {
    return this.sums[0];
  }

  copy(): Cursor {
    return Object.assign(new Cursor(this.encoded), this, { sums: this.sums.slice() });
  }

  segment(): SourceMapSegment {
    return this.sums.slice(0, this.fields < 4 ? 1 : this.fields) as SourceMapSegment;
  }

  /** Moves on to the next segment. False at the end. */
  advance(): boolean {
    const { encoded, sums } = this;
    for (; this.offset < encoded.length && this.isAtSeparator(); this.offset++) {
      if (encoded.charCodeAt(this.offset) === SEMICOLON) {
        this.line++;
        sums[0] = 0;
      }
    }
    this.fields = 0;
    while (this.offset < encoded.length && this.fields < sums.length && !this.isAtSeparator()) {
      sums[this.fields++] += this.readNumber();
    }
    return this.fields > 0;
  }

  private isAtSeparator(): boolean {
    const code = this.encoded.charCodeAt(this.offset);
    return code === COMMA || code === SEMICOLON;
  }

  /** Its lowest bit is the sign. */
  private readNumber(): number {
    let bits = 0;
    for (let shift = 0, digit = MORE_DIGITS; digit & MORE_DIGITS; shift += 5) {
      digit = VALUE_OF_DIGIT[this.encoded.charCodeAt(this.offset++)] ?? 0;
      bits |= (digit & ~MORE_DIGITS) << shift;
    }
    return bits & 1 ? -(bits >>> 1) : bits >>> 1;
  }
}
