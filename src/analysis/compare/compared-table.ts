import type { ComparedPlace } from './comparison-types';
import type { Grouping } from '../indexes/stack-order';
import type { Category } from '../view-types';
import type { MatchedFile } from './match-files';
import type { Side } from './sides';

/** A function, line, block or file, the same thing in every run. */
export interface ComparedItem {
  name: string;
  category: Category;
  package: string | null;
  /** Absent for native code. */
  file?: MatchedFile;
  text?: string;
  inferred?: boolean;
  /** Absent on a side that does not have it. */
  places: Partial<Record<Side, ComparedPlace>>;
  /** A side without a place has this code too, and merely no sample in it. */
  isOnBothSides?: boolean;
}

export interface ComparedTable {
  items: ComparedItem[];
  /** For each run, its stacks by item. */
  groupings: Grouping[];
}

export function newItem(facts: Pick<ComparedItem, 'name' | 'category' | 'package'>): ComparedItem {
  return { name: facts.name, category: facts.category, package: facts.package, places: {} };
}

export function placeIn(
  side: Side,
  file: MatchedFile | undefined,
  path: string | null,
  line: number | null,
): ComparedPlace {
  return { script: file?.script[side] ?? null, file: path, line, endLine: line };
}
