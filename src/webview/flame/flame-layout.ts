/** Where the boxes of a flame graph are, and which is next to which. */

export const BOX_HEIGHT = 18;

export interface Box {
  key: string;
  name: string;
  depth: number;
  /** Fractions of the graph's width. */
  start: number;
  width: number;
}

/** The boxes of each depth, from left to right. */
export function levelsOf<Item extends Box>(boxes: Item[]): Item[][] {
  const levels: Item[][] = [];
  for (const box of boxes) {
    (levels[box.depth] ??= []).push(box);
  }
  return levels.map((level) => level.sort((a, b) => a.start - b.start));
}

export function boxAt<Item extends Box>(
  levels: Item[][],
  depth: number,
  x: number,
): Item | undefined {
  return levels[depth]?.find((box) => box.start <= x && x < box.start + box.width);
}

const middleOf = (box: Box): number => box.start + box.width / 2;

export function parentOf<Item extends Box>(levels: Item[][], box: Item): Item | undefined {
  return boxAt(levels, box.depth - 1, middleOf(box));
}

export function widestChildOf<Item extends Box>(levels: Item[][], box: Item): Item | undefined {
  return levels[box.depth + 1]
    ?.filter((child) => middleOf(child) >= box.start && middleOf(child) < box.start + box.width)
    .sort((a, b) => b.width - a.width)[0];
}

export function neighbourOf<Item extends Box>(
  levels: Item[][],
  box: Item,
  step: 1 | -1,
): Item | undefined {
  const level = levels[box.depth];
  return level[level.indexOf(box) + step];
}
