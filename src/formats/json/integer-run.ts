import type { Column, NumberArray } from '../../model/column';
import * as Byte from './byte';
import type { ByteWindow } from './byte-window';

/** Up to this many digits fit in 32 bits. */
export const SHORT_DIGITS = 9;

/**
 * One loop fills one kind of array, which V8 compiles best. It is short so that V8 has seen the
 * loop end before it compiles it: otherwise each ending throws the compiled code away.
 */
const batch = new Int32Array(1 << 10);

/**
 * After an element of an array, takes as many more as are short whole numbers with no space
 * between them. This reads nearly all of a long profile. `column` must hold that element: an
 * empty one would keep the batch as its own.
 */
export function takeIntegerRun(window: ByteWindow, column: Column<NumberArray>): void {
  for (let count = fillBatch(window); count > 0; count = fillBatch(window)) {
    column.append(batch.subarray(0, count));
  }
}

function fillBatch(window: ByteWindow): number {
  const { bytes } = window;
  const values = batch;
  let comma = window.position;
  let count = 0;
  while (count < values.length && bytes[comma] === Byte.COMMA) {
    let at = comma + 1;
    let value = 0;
    let byte = bytes[at];
    const hasLeadingZero = byte === Byte.ZERO;
    for (; byte >= Byte.ZERO && byte <= Byte.NINE; byte = bytes[++at]) {
      value = (Math.imul(value, 10) + byte - Byte.ZERO) | 0;
    }
    const digits = at - comma - 1;
    if (byte !== Byte.COMMA || digits === 0 || digits > (hasLeadingZero ? 1 : SHORT_DIGITS)) {
      break;
    }
    values[count++] = value;
    comma = at;
  }
  window.position = comma;
  return count;
}
