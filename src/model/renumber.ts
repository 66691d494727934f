import { NONE } from './profile';

/** Looks each of `rows` up in `newRows`. `NONE` stays `NONE`. */
export function renumber(rows: Int32Array, newRows: Int32Array): Int32Array {
  const result = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    result[index] = row === NONE ? NONE : newRows[row];
  }
  return result;
}
