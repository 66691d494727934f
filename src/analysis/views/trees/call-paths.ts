import { CATEGORIES } from '../../../model/categories';
import { PairIndex } from '../../../model/pair-index';
import { NONE } from '../../../model/profile';
import { renumber } from '../../../model/renumber';
import { RecentResults } from '../../lazy';
import type { ProfileIndex } from '../../indexes/profile-index';
import type { Category } from '../../view-types';
import { childKey, ROOT_KEY } from './tree-node';

/** The distinct paths of functions: stacks that differ only in lines or tiers are one path. */
export interface CallPaths {
  length: number;
  function: Int32Array;
  /** Parents come first. */
  parent: Int32Array;
  key: Float64Array;
  firstChild: Int32Array;
  nextSibling: Int32Array;
  firstRoot: number;
  ofStack: Int32Array;
}

const recentPaths = new WeakMap<ProfileIndex, RecentResults<CallPaths>>();

/** Folded paths are made from the plain ones, which are far fewer than the stacks. */
export function callPaths(index: ProfileIndex, folded: Category[]): CallPaths {
  const recent = recentPaths.get(index) ?? new RecentResults<CallPaths>(4);
  recentPaths.set(index, recent);
  return recent.get(folded.toSorted(), () => {
    if (folded.length === 0) {
      return mergePaths(index, folded, index.profile.stacks.parent, index.byFunction.ofStack);
    }
    const plain = callPaths(index, []);
    const paths = mergePaths(index, folded, plain.parent, plain.function);
    return { ...paths, ofStack: renumber(plain.ofStack, paths.ofStack) };
  });
}

/**
 * Merges nodes that have the same path of functions. The tree is the stacks, or paths made before.
 */
function mergePaths(
  index: ProfileIndex,
  folded: Category[],
  parent: Int32Array,
  functionOf: Int32Array,
): CallPaths {
  const isFolded = index
    .categories()
    .map((category) => Number(folded.includes(CATEGORIES[category])));
  const pairs = new PairIndex();
  const ofStack = new Int32Array(parent.length);
  for (let stack = 0; stack < parent.length; stack++) {
    const func = functionOf[stack];
    const caller = parent[stack] === NONE ? NONE : ofStack[parent[stack]];
    if (caller === NONE) {
      // An outermost frame has no caller to fold into: it stays, with the time that is its own.
      ofStack[stack] = pairs.indexOf(NONE, func);
    } else if (isFolded[func]) {
      ofStack[stack] = caller;
    } else {
      ofStack[stack] = pairs.indexOf(isFolded[pairs.second.get(caller)] ? NONE : caller, func);
    }
  }
  return { ...linkPaths(pairs.first.toArray(), pairs.second.toArray()), ofStack };
}

export function linkPaths(parent: Int32Array, func: Int32Array): Omit<CallPaths, 'ofStack'> {
  const { length } = parent;
  const key = new Float64Array(length);
  const firstChild = new Int32Array(length).fill(NONE);
  const nextSibling = new Int32Array(length);
  let firstRoot = NONE;
  for (let path = 0; path < length; path++) {
    const caller = parent[path];
    if (caller === NONE) {
      key[path] = childKey(ROOT_KEY, func[path]);
      nextSibling[path] = firstRoot;
      firstRoot = path;
    } else {
      key[path] = childKey(key[caller], func[path]);
      nextSibling[path] = firstChild[caller];
      firstChild[caller] = path;
    }
  }
  return { length, function: func, parent, key, firstChild, nextSibling, firstRoot };
}
