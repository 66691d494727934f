import { NONE, type FunctionIndex } from '../../../model/profile';
import { lazy, RecentResults } from '../../lazy';
import { perSlice, type Slice } from '../../slice/slice';
import { NO_AMOUNT, withTotals, type Amount, type SelfAndTotal } from '../../slice/sums';
import type { Category } from '../../view-types';
import { callPaths, type CallPaths } from './call-paths';
import { childKey, hottestNodeFirst, keyFromText, ROOT_KEY, type TreeNode } from './tree-node';

/**
 * A bottom-up tree is built by walking from each sampled path towards its root. `leaf` is where the
 * samples ended, and `path` is the caller that the walk has reached.
 */
interface Climber {
  leaf: number;
  path: number;
}

/** A slice's samples on the paths of functions, to be read from either end. */
export class CallTree {
  readonly sums: SelfAndTotal;
  readonly topDown = lazy(() => this.siblingsFrom(this.paths.firstRoot));
  readonly bottomUp = lazy(() => {
    const climbers: Climber[] = [];
    for (let path = 0; path < this.paths.length; path++) {
      if (this.sums.self.has(path)) {
        climbers.push({ leaf: path, path });
      }
    }
    return this.invertedNodes(climbers, ROOT_KEY);
  });

  constructor(
    slice: Slice,
    readonly paths: CallPaths,
  ) {
    const self = slice.matchingStacks().grouped(paths.ofStack, paths.length);
    this.sums = withTotals(self, paths.parent);
  }

  /** The top-down nodes from the root to the one with this key; none if it has no samples. */
  nodesDownTo(key: string): TreeNode[] {
    const nodes: TreeNode[] = [];
    let path = this.paths.key.indexOf(keyFromText(key));
    for (; path !== NONE && this.sums.total.has(path); path = this.paths.parent[path]) {
      nodes.push(this.node(path));
    }
    return nodes.reverse();
  }

  private node(path: number): TreeNode {
    return {
      func: this.paths.function[path],
      key: this.paths.key[path],
      self: this.sums.self.amount(path),
      total: this.sums.total.amount(path),
      children: () => this.siblingsFrom(this.paths.firstChild[path]),
    };
  }

  private siblingsFrom(first: number): TreeNode[] {
    const nodes: TreeNode[] = [];
    for (let path = first; path !== NONE; path = this.paths.nextSibling[path]) {
      if (this.sums.total.has(path)) {
        nodes.push(this.node(path));
      }
    }
    return nodes.sort(hottestNodeFirst);
  }

  /** Only the outermost rows have self time; a caller's total is the part that came through it. */
  private invertedNodes(climbers: Climber[], parentKey: number): TreeNode[] {
    const byFunction = new Map<FunctionIndex, Climber[]>();
    for (const climber of climbers) {
      const func = this.paths.function[climber.path];
      const group = byFunction.get(func) ?? [];
      group.push(climber);
      byFunction.set(func, group);
    }
    const nodes = [...byFunction].map(([func, group]): TreeNode => {
      const key = childKey(parentKey, func);
      const total = this.amountOf(group);
      return {
        func,
        key,
        self: parentKey === ROOT_KEY ? total : NO_AMOUNT,
        total,
        children: () => this.invertedNodes(this.climb(group), key),
      };
    });
    return nodes.sort(hottestNodeFirst);
  }

  private amountOf(climbers: Climber[]): Amount {
    const amount = { ...NO_AMOUNT };
    for (const { leaf } of climbers) {
      amount.samples += this.sums.self.samples[leaf];
      amount.value += this.sums.self.values[leaf];
    }
    return amount;
  }

  private climb(climbers: Climber[]): Climber[] {
    return climbers
      .map(({ leaf, path }) => ({ leaf, path: this.paths.parent[path] }))
      .filter(({ path }) => path !== NONE);
  }
}

const recentTrees = perSlice(() => new RecentResults<CallTree>(3));

export function callTree(slice: Slice, folded: Category[] = []): CallTree {
  return recentTrees(slice).get(folded, () => new CallTree(slice, callPaths(slice.index, folded)));
}
