import { requireStacks, type Slice } from '../../slice/slice';
import { plus, type Amount } from '../../slice/sums';
import type {
  TreePage,
  TreeQuery,
  TreeRow,
  TreeShape,
  ViewAnswer,
  ViewQuery,
} from '../../view-types';
import { callTree } from './call-tree';
import { hottestNodeFirst, keyText, type TreeNode } from './tree-node';

/** A bottom-up tree can have as many rows as all stacks have frames. */
const MAX_ROWS = 1_000_000;
/** The hot path ends before a call that takes less than this part of where the path began. */
const HOT_PATH_FLOOR = 0.05;

/** A node as it is shown: with the calls folded into it, and without those trimmed from it. */
interface ShownNode {
  node: TreeNode;
  key: string;
  depth: number;
  self: Amount;
  folded: TreeNode[];
  children: TreeNode[];
  trimmed: TreeNode[];
}

class ShapedTree {
  readonly roots: TreeNode[];
  readonly trimmedRoots: TreeNode[];

  constructor(
    private readonly slice: Slice,
    private readonly shape: TreeShape,
  ) {
    requireStacks(slice, 'call tree');
    const tree = callTree(slice, shape.foldCategories);
    const roots = shape.direction === 'top-down' ? tree.topDown() : tree.bottomUp();
    this.roots = roots.filter((node) => !this.isTrimmed(node));
    this.trimmedRoots = roots.filter((node) => this.isTrimmed(node));
  }

  show(node: TreeNode, depth: number): ShownNode {
    const foldsAbove = node.total.value * (1 - (this.shape.foldPercent ?? 0) / 100);
    const folded: TreeNode[] = [];
    const besideFolded: TreeNode[][] = [];
    let self = node.self;
    let children = node.children();
    while (this.shape.foldPercent && children.length > 0 && children[0].total.value > foldsAbove) {
      const [hottest, ...others] = children;
      folded.push(hottest);
      besideFolded.push(others);
      self = plus(self, hottest.self);
      children = hottest.children();
    }
    // The row stands for the whole chain, so it has the other calls of each link as children.
    const calls = [...besideFolded.flat(), ...children].sort(hottestNodeFirst);
    return {
      node,
      key: keyText(node.key),
      depth,
      self,
      folded,
      children: calls.filter((child) => !this.isTrimmed(child)),
      trimmed: calls.filter((child) => this.isTrimmed(child)),
    };
  }

  /** Depth first. */
  *walk(isExpanded: (key: string) => boolean): Generator<ShownNode> {
    const pending = this.roots.map((node) => ({ node, depth: 0 })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const shown = this.show(next.node, next.depth);
      yield shown;
      if (isExpanded(shown.key)) {
        for (const node of shown.children.toReversed()) {
          pending.push({ node, depth: shown.depth + 1 });
        }
      }
    }
  }

  /** Follows the hottest call for as long as it takes more than the caller does itself. */
  hotPathFrom(start: ShownNode): ShownNode[] {
    const path = [start];
    const floor = HOT_PATH_FLOOR * start.node.total.value;
    for (let last = start; last.children.length > 0;) {
      const [hottest] = last.children;
      const ownTime = this.shape.direction === 'top-down' ? last.self.value : 0;
      if (hottest.total.value < Math.max(ownTime, floor)) {
        break;
      }
      last = this.show(hottest, last.depth + 1);
      path.push(last);
    }
    return path;
  }

  row(shown: ShownNode, expanded: boolean, parentRow: number | null): TreeRow {
    const { node, key, depth, self, folded, children } = shown;
    const { slice } = this;
    return Object.assign(slice.index.functionRef(node.func), {
      key,
      depth,
      parentRow,
      hasChildren: children.length > 0,
      expanded: expanded && children.length > 0,
      folded: folded.map(({ func }) => slice.index.nameOf(func)),
      self: slice.figure(self),
      total: slice.figure(node.total),
    });
  }

  private isTrimmed(node: TreeNode): boolean {
    return 100 * this.slice.shareOf(node.total.value) < (this.shape.trimPercent ?? 0);
  }
}

export function treeView(slice: Slice, query: TreeQuery): TreePage {
  const { offset = 0, limit = Infinity } = query;
  const tree = new ShapedTree(slice, query);
  const expandedKeys = query.expanded === 'all' ? null : new Set(query.expanded);
  const isExpanded = (key: string): boolean => expandedKeys?.has(key) ?? true;
  const hidden = { trimmedNodes: 0, trimmedShare: 0, foldedNodes: 0 };
  const countTrimmed = (node: TreeNode): void => {
    hidden.trimmedNodes++;
    hidden.trimmedShare += slice.shareOf(node.total.value);
  };
  tree.trimmedRoots.forEach(countTrimmed);

  const rows: TreeRow[] = [];
  const lastRowAtDepth: number[] = [];
  let rowCount = 0;
  for (const shown of tree.walk(isExpanded)) {
    lastRowAtDepth[shown.depth] = rowCount;
    if (rowCount >= offset && rows.length < limit) {
      rows.push(tree.row(shown, isExpanded(shown.key), lastRowAtDepth[shown.depth - 1] ?? null));
    }
    hidden.foldedNodes += shown.folded.length;
    if (isExpanded(shown.key) || shown.children.length === 0) {
      shown.trimmed.forEach(countTrimmed);
    }
    if (++rowCount === MAX_ROWS) {
      break;
    }
  }
  const basis = slice.basis(
    rowCount === MAX_ROWS &&
      rows.length < limit &&
      'The tree is cut at a million rows; narrow it with a filter or a time range.',
    slice.filtersRows && 'The tree holds the call stacks that have a function matching the filter.',
  );
  return { basis, rows, rowCount, hidden };
}

export function hotPathView(slice: Slice, query: ViewQuery<'hotPath'>): ViewAnswer<'hotPath'> {
  const tree = new ShapedTree(slice, query);
  const expanded = new Set(query.expanded);
  let rowIndex = 0;
  for (const shown of tree.walk((key) => expanded.has(key))) {
    if (query.from === undefined || shown.key === query.from) {
      // Each node of the path is the first child of the one before, so their rows are adjacent.
      const keys = tree.hotPathFrom(shown).map(({ key }) => key);
      return { keys, rowIndex: rowIndex + keys.length - 1 };
    }
    rowIndex++;
  }
  return { keys: [], rowIndex: 0 };
}

/** From the hottest root, without Node's own frames. */
export function hotPathRows(slice: Slice, limit: number): TreeRow[] {
  const tree = new ShapedTree(slice, { direction: 'top-down', foldCategories: ['node'] });
  const path = tree.roots.length > 0 ? tree.hotPathFrom(tree.show(tree.roots[0], 0)) : [];
  return path.slice(-limit).map((shown, row) => tree.row(shown, true, row > 0 ? row - 1 : null));
}
