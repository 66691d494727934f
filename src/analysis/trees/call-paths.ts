import { PairIndex } from '../../model/pair-index';
import { NONE } from '../../model/profile';
import { RecentResults } from '../lazy';
import type { ProfileIndex } from '../profile-index';
import type { Category } from '../view-types';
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

export function callPaths(index: ProfileIndex, folded: Category[]): CallPaths {
  const recent = recentPaths.get(index) ?? new RecentResults<CallPaths>(3);
  recentPaths.set(index, recent);
  return recent.get(folded.toSorted(), () => findPaths(index, folded));
}

function findPaths(index: ProfileIndex, folded: Category[]): CallPaths {
  const { stacks, functions } = index.profile;
  const isFolded = Uint8Array.from({ length: functions.length }, (_, func) =>
    Number(folded.includes(index.origin(func).category)),
  );
  const pairs = new PairIndex();
  const ofStack = new Int32Array(stacks.length);
  for (let stack = 0; stack < stacks.length; stack++) {
    const func = index.functionOf(stack);
    const caller = stacks.parent[stack] === NONE ? NONE : ofStack[stacks.parent[stack]];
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
