/** What the call tree and the flame graph take and give. */
import type { Category } from '../../../model/categories';
import type { Basis, Figure, FunctionRef, Page, PageQuery } from '../figure-types';

export interface TreeShape {
  direction: 'top-down' | 'bottom-up';
  /** Hide nodes whose share is under this. */
  trimPercent?: number;
  /** Merge a node into its parent when their totals differ by less than this much of the parent's. */
  foldPercent?: number;
  /** Charge frames of these categories to their callers. */
  foldCategories?: Category[];
  /** Show the C++ function that was called under the JavaScript that called it. */
  entryPoints?: boolean;
}

export interface TreeQuery extends TreeShape, PageQuery {
  /** The keys of the open nodes. */
  expanded: string[] | 'all';
}

export interface TreeRow extends FunctionRef {
  /** Made from the path of functions, so it stays the same when the selection changes. */
  key: string;
  /** 0 for an outermost row. */
  depth: number;
  /** The parent's index among the rows of all pages. */
  parentRow: number | null;
  hasChildren: boolean;
  expanded: boolean;
  /** The names of the calls merged into this row, in order. Their other calls are its children. */
  folded: string[];
  self: Figure;
  total: Figure;
}

export interface TreePage extends Page<TreeRow> {
  hidden: { trimmedNodes: number; trimmedShare: number; foldedNodes: number };
}

export interface FlameQuery extends Pick<TreeShape, 'foldCategories' | 'entryPoints'> {
  /** The key of the node that fills the width. */
  zoom?: string;
  /** How many rows of boxes to give, from the top. All if absent. */
  rows?: number;
  /**
   * Marks the functions whose name, package or file name contains this, in any letter case.
   * Text with a slash is looked for in the file's whole path.
   */
  search?: string;
}

export interface FlameBox extends FunctionRef {
  key: string;
  depth: number;
  /** Fractions of the width. The zoomed node's callers span all of it. */
  start: number;
  width: number;
  self: Figure;
  total: Figure;
  matches: boolean;
}

export interface FlameGraph {
  basis: Basis;
  /** Parents first. Boxes too narrow to draw are left out. */
  boxes: FlameBox[];
  /** The share of samples with a search match on the stack. */
  matchedShare: number | null;
}
