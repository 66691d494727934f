import { inBlocks } from './in-blocks';
import { NONE } from './profile';

/** Looks each of `rows` up in `newRows`. `NONE` stays `NONE`. */
export function renumber(rows: Int32Array, newRows: Int32Array): Int32Array {
  const result = new Int32Array(rows.length);
  inBlocks(0, rows.length, (start, end) => {
    for (let index = start | 0; index < end; index++) {
      const row = rows[index];
      result[index] = row === NONE ? NONE : newRows[row];
    }
  });
  return result;
}
