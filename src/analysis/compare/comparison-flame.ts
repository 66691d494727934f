import { PairIndex } from '../../model/pair-index';
import { NONE } from '../../model/profile';
import type { ComparisonFlameBox } from './comparison-types';
import { requireStacks } from '../slice/slice';
import { withTotals, type Amount, type Sums } from '../slice/sums';
import { linkPaths } from '../views/trees/call-paths';
import { layOutFlame } from '../views/trees/flame-layout';
import { keyFromText, keyText } from '../views/trees/tree-node';
import type { ComparedSlices } from './compared-slices';
import type { MatchedFunctions } from './match-functions';

/** The flame graph of all the runs laid over each other. */
export function comparisonFlame(
  compared: ComparedSlices,
  functions: MatchedFunctions,
  zoom: string | undefined,
): ComparisonFlameBox[] {
  const { paths, totals } = mergePaths(compared, functions);
  const amountsOf = (path: number): Amount[] => totals.map((total) => total.amount(path));
  const sizes = Float64Array.from({ length: paths.length }, (_, path) =>
    compared.meanAmount(amountsOf(path)),
  );
  const allSizes = sizes.reduce((sum, size) => sum + size, 0);
  const siblingsFrom = (first: number): number[] => {
    const siblings: number[] = [];
    for (let path = first; path !== NONE; path = paths.nextSibling[path]) {
      siblings.push(path);
    }
    return siblings.sort((a, b) => sizes[b] - sizes[a]);
  };
  const zoomPath: number[] = [];
  let zoomed = zoom === undefined ? NONE : paths.key.indexOf(keyFromText(zoom));
  for (; zoomed !== NONE && sizes[zoomed] > 0; zoomed = paths.parent[zoomed]) {
    zoomPath.push(zoomed);
  }
  const boxes = layOutFlame({
    roots: siblingsFrom(paths.firstRoot),
    zoomPath: zoomPath.reverse(),
    childrenOf: (path) => siblingsFrom(paths.firstChild[path]),
    sizeOf: (path) => sizes[path],
  });
  return boxes.map(({ node: path, ...position }) => {
    const { name, places, isOnBothSides = false } = functions.items[paths.function[path]];
    const judgement = {
      inBase: isOnBothSides || places.base !== undefined,
      inHead: isOnBothSides || places.head !== undefined,
    };
    return {
      ...position,
      key: keyText(paths.key[path]),
      name,
      side: places.head ? 'head' : 'base',
      place: places.head ?? places.base ?? NO_PLACE,
      ...compared.judgeRow(amountsOf(path), { ...judgement, weight: sizes[path] / allSizes }),
    };
  });
}

const NO_PLACE = { script: null, file: null, line: null, endLine: null };

function mergePaths(
  { slices }: ComparedSlices,
  { groupings }: MatchedFunctions,
): { paths: ReturnType<typeof linkPaths>; totals: Sums[] } {
  const pairs = new PairIndex();
  const pathsOfStacks = slices.map((slice, run) => {
    requireStacks(slice, 'flame graph');
    const { length, parent } = slice.profile.stacks;
    const pathOf = new Int32Array(length);
    for (let stack = 0; stack < length; stack++) {
      const caller = parent[stack] === NONE ? NONE : pathOf[parent[stack]];
      pathOf[stack] = pairs.indexOf(caller, groupings[run].ofStack[stack]);
    }
    return pathOf;
  });
  const paths = linkPaths(pairs.first.toArray(), pairs.second.toArray());
  const totals = slices.map((slice, run) => {
    const self = slice.matchingStacks().grouped(pathsOfStacks[run], paths.length);
    return withTotals(self, paths.parent).total;
  });
  return { paths, totals };
}
