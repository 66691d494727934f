import type { LineRange } from '../../model/text-lines';
import type { ProfileViews } from '../profile-views';

export const SIDES = ['base', 'head'] as const;
export type Side = (typeof SIDES)[number];

export interface TitledRun {
  title: string;
  views: ProfileViews;
}

/** Lists of these have the current runs first, so that things are named as they are now. */
export interface ComparedRun extends TitledRun {
  side: Side;
  /** Places are given in the first run of each side. */
  isFirst: boolean;
}

export interface FollowedLine {
  line: number;
  changed: boolean;
}

/** A diff of two texts. */
export interface LineDiff {
  changedBlocks: { before: LineRange; after: LineRange }[];
  toAfter(line: number): FollowedLine | null;
  toBefore(line: number): FollowedLine | null;
}

export type DiffLines = (before: string, after: string) => LineDiff;

/**
 * Pairs the items of two lists by a key, and takes the pairs out of both. A key must be on both
 * sides equally often, and its items then pair up in order. Items with the key `null` stay.
 */
export function pairByKey<Item>(
  left: Set<Item>,
  right: Set<Item>,
  keyOf: (item: Item) => string | null,
): [Item, Item][] {
  const groups = new Map<string, [Item[], Item[]]>();
  [left, right].forEach((items, side) => {
    for (const item of items) {
      const key = keyOf(item);
      if (key !== null) {
        const group = groups.get(key) ?? [[], []];
        group[side].push(item);
        groups.set(key, group);
      }
    }
  });
  const pairs = [...groups.values()]
    .filter(([a, b]) => a.length === b.length)
    .flatMap(([a, b]) => a.map((item, index): [Item, Item] => [item, b[index]]));
  for (const [a, b] of pairs) {
    left.delete(a);
    right.delete(b);
  }
  return pairs;
}
