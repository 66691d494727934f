import { countWhile } from '../../../model/count-while';
import { HEX_DIGITS } from '../records/escapes';

const NEWLINE = 0x0a;
/** The letters by which `nm` marks code: plain, weak and indirect. */
const CODE_TYPES = new Set(Buffer.from('tTwWi'));
/** The number of functions, and the length of the whole table. */
const HEADER_BYTES = 8;
/** Where a function starts, as a double, and where its signature is in the table. */
const ROW_BYTES = 12;

/**
 * The functions of an executable or a library. Node has 100,000 and a profile needs a few dozen,
 * so the table is one buffer that is searched as it is, also when it comes from the cache:
 * a header, the starts, the places of the signatures, and the lines that `nm` printed.
 */
export class SymbolTable {
  /** Ascending. */
  readonly starts: Float64Array;

  /** Lines are such as `0000000000f7a6f0 T v8::internal::Builtin_JsonParse(int, …)`. */
  static fromListing(listing: Buffer): SymbolTable {
    const rows: { start: number; signatureAt: number }[] = [];
    for (let at = 0; at < listing.length; at = endOfLine(listing, at) + 1) {
      let start = 0;
      for (; HEX_DIGITS[listing[at]] >= 0; at++) {
        start = start * 16 + HEX_DIGITS[listing[at]];
      }
      if (start > 0 && CODE_TYPES.has(listing[at + 1])) {
        rows.push({ start, signatureAt: at + 3 });
      }
    }
    // Several names can share an address. A search finds the last of them, so they are put in
    // reverse, and the name that `nm` listed first wins.
    rows.sort((a, b) => a.start - b.start || b.signatureAt - a.signatureAt);
    const index = Buffer.alloc(HEADER_BYTES + rows.length * ROW_BYTES);
    index.writeUInt32LE(rows.length, 0);
    index.writeUInt32LE(index.length + listing.length, 4);
    const starts = Float64Array.from(rows, ({ start }) => start);
    index.set(new Uint8Array(starts.buffer), HEADER_BYTES);
    rows.forEach(({ signatureAt }, row) => {
      index.writeUInt32LE(index.length + signatureAt, HEADER_BYTES + starts.byteLength + row * 4);
    });
    return new SymbolTable(Buffer.concat([index, listing]));
  }

  /** `undefined` unless these are the whole `bytes` of a table. */
  static fromBytes(bytes: Buffer): SymbolTable | undefined {
    const isWhole =
      bytes.length >= HEADER_BYTES &&
      bytes.readUInt32LE(4) === bytes.length &&
      HEADER_BYTES + bytes.readUInt32LE(0) * ROW_BYTES <= bytes.length;
    return isWhole ? new SymbolTable(bytes) : undefined;
  }

  private constructor(readonly bytes: Buffer) {
    this.starts = new Float64Array(bytes.readUInt32LE(0));
    bytes.copy(new Uint8Array(this.starts.buffer), 0, HEADER_BYTES);
  }

  /** The signature of the function that starts exactly at this address of the file. */
  signatureAt(address: number): string | undefined {
    const row = countWhile(this.starts, (start) => start <= address) - 1;
    if (this.starts[row] !== address) {
      return undefined;
    }
    const at = this.bytes.readUInt32LE(HEADER_BYTES + this.starts.byteLength + row * 4);
    return this.bytes.toString('utf8', at, endOfLine(this.bytes, at));
  }
}

function endOfLine(bytes: Buffer, from: number): number {
  const newline = bytes.indexOf(NEWLINE, from);
  return newline < 0 ? bytes.length : newline;
}
