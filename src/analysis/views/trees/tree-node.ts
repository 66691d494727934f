import type { FunctionIndex } from '../../../model/profile';
import type { Amount } from '../../slice/sums';

/** A node of a top-down or bottom-up tree. Children are made only when they are asked for. */
export interface TreeNode {
  func: FunctionIndex;
  key: number;
  self: Amount;
  total: Amount;
  /** The hottest first. */
  children(): TreeNode[];
}

export const ROOT_KEY = 0;

/** A 52-bit hash of the path of functions. The path itself can be 20,000 calls long. */
export function childKey(parentKey: number, func: FunctionIndex): number {
  const low = mix((parentKey >>> 0) ^ mix(func + 1));
  const high = mix(Math.floor(parentKey / 2 ** 32) + Math.imul(func + 1, 0x9e3779b1) + parentKey);
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

export const keyText = (key: number): string => key.toString(36);
export const keyFromText = (text: string): number => parseInt(text, 36);

export function hottestNodeFirst(a: TreeNode, b: TreeNode): number {
  return b.total.value - a.total.value || b.total.samples - a.total.samples || a.func - b.func;
}
