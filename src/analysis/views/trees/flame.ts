import { NONE } from '../../../model/profile';
import { requireStacks, type Slice } from '../../slice/slice';
import type { FlameGraph, FlameQuery } from '../../view-types';
import { callTree, type CallTree } from './call-tree';
import { layOutFlame } from './flame-layout';
import { keyText } from './tree-node';

export function flameView(slice: Slice, query: FlameQuery): FlameGraph {
  requireStacks(slice, 'flame graph');
  const tree = callTree(slice, query.foldCategories);
  const search = query.search?.trim();
  const matches = search ? functionsMatching(slice, search) : null;
  const boxes = layOutFlame({
    roots: tree.topDown(),
    zoomPath: query.zoom === undefined ? [] : tree.nodesDownTo(query.zoom),
    rows: query.rows,
    childrenOf: (node) => node.children(),
    sizeOf: (node) => node.total.value,
  });
  return {
    basis: slice.basis(),
    boxes: boxes.map(({ node, ...position }) =>
      Object.assign(slice.index.functionRef(node.func), position, {
        key: keyText(node.key),
        self: slice.figure(node.self),
        total: slice.figure(node.total),
        matches: matches?.[node.func] ?? false,
      }),
    ),
    matchedShare: matches && slice.shareOf(valueUnder(tree, matches)),
  };
}

function functionsMatching({ index, profile }: Slice, search: string): boolean[] {
  const comparable = (text: string): string => text.toLowerCase().replaceAll('\\', '/');
  const wanted = comparable(search);
  const contains = (text: string): boolean => comparable(text).includes(wanted);
  // A bare word would otherwise match the folders that all the files are in.
  const scripts = profile.scripts.map((_, script) =>
    wanted.includes('/')
      ? contains(index.fileOf(script))
      : contains(index.baseNameOf(script)) || contains(index.scriptOwner(script).package ?? ''),
  );
  return Array.from(
    profile.functions.script,
    (script, func) => contains(index.nameOf(func)) || (script !== NONE && scripts[script]),
  );
}

function valueUnder({ paths, sums }: CallTree, matches: boolean[]): number {
  const isUnder = new Uint8Array(paths.length);
  let value = 0;
  for (let path = 0; path < paths.length; path++) {
    const parent = paths.parent[path];
    if (matches[paths.function[path]] || (parent !== NONE && isUnder[parent])) {
      isUnder[path] = 1;
      value += sums.self.values[path];
    }
  }
  return value;
}
