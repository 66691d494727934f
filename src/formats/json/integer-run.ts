import type { Column, NumberArray } from '../../model/column';
import * as Byte from './byte';
import type { ByteWindow } from './byte-window';

/** Up to this many digits fit in 32 bits. */
export const SHORT_DIGITS = 9;

const BATCH_LENGTH = 256;

/**
 * Makes a function to call just after an element of an array. It takes as many more as are short
 * whole numbers with no space between them, as in `,12,7,1053,`, which is nearly all of a long
 * profile. They are gathered in batches, as that is quicker than a `push` for each.
 *
 * `column` must already hold the first element: an empty one would adopt the batch as its storage.
 */
export function integerRunTaker(window: ByteWindow): (column: Column<NumberArray>) => void {
  const batch = new Int32Array(BATCH_LENGTH);
  function fillBatch(): number {
    const { bytes } = window;
    let comma = window.position;
    let count = 0;
    while (count < BATCH_LENGTH && bytes[comma] === Byte.COMMA) {
      let at = comma + 1;
      let value = 0;
      let byte = bytes[at];
      const mostDigits = byte === Byte.ZERO ? 1 : SHORT_DIGITS;
      for (; byte >= Byte.ZERO && byte <= Byte.NINE; byte = bytes[++at]) {
        value = value * 10 + (byte - Byte.ZERO);
      }
      const digits = at - comma - 1;
      if (byte !== Byte.COMMA || digits === 0 || digits > mostDigits) {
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
      column.append(batch.subarray(0, count));
    }
  };
}
