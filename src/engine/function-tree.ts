import { lazy } from '../analysis/lazy';
import type { Slice } from '../analysis/slice/slice';
import { callTree } from '../analysis/views/trees/call-tree';
import type { TreeNode } from '../analysis/views/trees/tree-node';
import type { TreeShape } from '../analysis/view-types';
import { UNKNOWN_POSITION } from '../model/profile';
import type { Run } from './run';

export interface FunctionNode {
  name: string;
  file: string | null;
  line: number | null;
  selfMs: number;
  totalMs: number;
  selfSamples: number;
  totalSamples: number;
  lines: { line: number; samples: number }[];
  readonly children: FunctionNode[];
}

/** A timed run's whole call tree as objects. A bottom-up tree can be vast, so it grows on demand. */
export function functionTree(run: Run, direction: TreeShape['direction']): FunctionNode[] {
  const slice = run.views.slice({});
  const tree = callTree(slice);
  const isTopDown = direction === 'top-down';
  // A bottom-up tree has all of a function's self samples in its outermost node.
  const lineCounts = countLines(slice, (stack) =>
    isTopDown ? tree.paths.key[tree.paths.ofStack[stack]] : slice.index.functionOf(stack),
  );

  const toObject = (node: TreeNode): FunctionNode => {
    const { name, file, line } = slice.index.functionRef(node.func);
    const counts = node.self.samples > 0 ? lineCounts.get(isTopDown ? node.key : node.func) : [];
    const children = lazy(() => node.children().map(toObject));
    return {
      name,
      file,
      line,
      selfMs: node.self.value,
      totalMs: node.total.value,
      selfSamples: node.self.samples,
      totalSamples: node.total.samples,
      lines: [...(counts ?? [])]
        .map(([line, samples]) => ({ line, samples }))
        .sort((a, b) => a.line - b.line),
      get children() {
        return children();
      },
    };
  };
  return (isTopDown ? tree.topDown() : tree.bottomUp()).map(toObject);
}

/** The self samples of each line, for each group of stacks. */
function countLines(
  slice: Slice,
  groupOf: (stack: number) => number,
): Map<number, Map<number, number>> {
  const { stacks, frames } = slice.profile;
  const { samples } = slice.matchingStacks();
  const groups = new Map<number, Map<number, number>>();
  for (let stack = 0; stack < stacks.length; stack++) {
    const line = frames.line[stacks.frame[stack]];
    if (samples[stack] > 0 && line !== UNKNOWN_POSITION) {
      const counts = groups.get(groupOf(stack)) ?? new Map<number, number>();
      counts.set(line, (counts.get(line) ?? 0) + samples[stack]);
      groups.set(groupOf(stack), counts);
    }
  }
  return groups;
}
