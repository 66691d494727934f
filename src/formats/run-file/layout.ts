/**
 * A run file is the line `heatline-run VERSION`, then blocks. A block is its stored size as a
 * 32-bit little-endian number, then that many bytes of zlib data. The first block is the header,
 * in JSON, and it refers to the others by number: each is a column or a text.
 */

export const SIGNATURE = 'heatline-run ';
export const VERSION = 2;
export const SIZE_BYTES = 4;

/** Little-endian, as on every platform that the editor runs on. */
export const COLUMN_TYPES = { int32: Int32Array, uint8: Uint8Array, float64: Float64Array };

export type BlockType = keyof typeof COLUMN_TYPES | 'utf8';

/** What stands in the header in place of a column or a text. Block 0 is the header itself. */
export interface BlockReference {
  block: number;
  type: BlockType;
}

export function isRunFile(head: Uint8Array): boolean {
  return Buffer.from(head.subarray(0, SIGNATURE.length)).toString() === SIGNATURE;
}
