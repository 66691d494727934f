import type { Column, NumberArray } from '../../model/column';
import * as Byte from './byte';
import type { ByteWindow } from './byte-window';

/** Up to this many digits fit in 32 bits. */
export const SHORT_DIGITS = 9;

/**
 * One loop fills one kind of array, which V8 compiles best. It is short so that V8 has seen the
 * loop end before it compiles it: otherwise each ending throws the compiled code away.
 */
const BATCH_LENGTH = 256;

/**
 * Makes a function that, after an element of an array, takes as many more as are short whole numbers
 * with no space between them. This reads nearly all of a long profile. `column` must hold that
 * element: an empty one would keep the batch as its own.
 */
export function integerRunTaker(window: ByteWindow): (column: Column<NumberArray>) => void {
  const batch = new Int32Array(BATCH_LENGTH);
  function fillBatch(): number {
    const { bytes, view } = window;
    let comma = window.position;
    let count = 0;
    while (count < BATCH_LENGTH && bytes[comma] === Byte.COMMA) {
      let at = comma + 1;
      let value = 0;
      const word = view.getInt32(at, true);
      const hasLeadingZero = (word & 0xff) === Byte.ZERO;
      if (isFourDigits(word)) {
        value = valueOfFourDigits(word);
        at += 4;
      }
      let byte = bytes[at];
      for (; byte >= Byte.ZERO && byte <= Byte.NINE; byte = bytes[++at]) {
        value = (Math.imul(value, 10) + byte - Byte.ZERO) | 0;
      }
      const digits = at - comma - 1;
      if (byte !== Byte.COMMA || digits === 0 || digits > (hasLeadingZero ? 1 : SHORT_DIGITS)) {
        break;
      }
      batch[count++] = value;
      comma = at;
    }
    window.position = comma;
    return count;
  }
  return (column) => {
    for (let count = fillBatch(); count > 0; count = fillBatch()) {
      column.append(count === BATCH_LENGTH ? batch : batch.subarray(0, count));
    }
  };
}

/** A byte above `9` reaches its top bit by the addition, and one below `0` by the subtraction. */
function isFourDigits(word: number): boolean {
  return (((word + 0x46464646) | (word - 0x30303030)) & 0x80808080) === 0;
}

/** The first digit is in the lowest byte. Neighbours are joined into pairs, and then the pairs. */
function valueOfFourDigits(word: number): number {
  const digits = word & 0x0f0f0f0f;
  const pairs = (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff;
  return (Math.imul(pairs, 100) + (pairs >>> 16)) & 0xffff;
}
