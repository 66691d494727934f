import { InputError } from '../../../model/input-error';
import { NONE, Tier, type FunctionIndex } from '../../../model/profile';
import { costGaps, gapFigures, selfGaps } from '../lines/line-gaps';
import { positionOrNull } from '../../indexes/profile-index';
import { frameSums, perSamples, type Slice } from '../../slice/slice';
import { addTo, hottestFirst, type Amount, type RowSums } from '../../slice/sums';
import { page, sortedGroups } from '../paging';
import type { FunctionRow, NamedFigure, Page, TableQuery } from '../../view-types';

export const TIER_NAMES: Record<Tier, string> = {
  [Tier.Unknown]: 'unknown tier',
  [Tier.Ignition]: 'Ignition (interpreter)',
  [Tier.Sparkplug]: 'Sparkplug (baseline)',
  [Tier.Maglev]: 'Maglev (optimised)',
  [Tier.TurboFan]: 'TurboFan (optimised)',
};

/** Each function's self figures by compiler tier, where the profile knows it. */
const tiersOf = perSamples((slice) => {
  const { tier, function: functionOf } = slice.profile.frames;
  const sums = frameSums(slice);
  const tiers = new Map<FunctionIndex, Map<string, Amount>>();
  for (let frame = 0; frame < tier.length; frame++) {
    const tierOfFrame: Tier = tier[frame];
    if (tierOfFrame !== Tier.Unknown && sums.has(frame)) {
      const parts = tiers.get(functionOf[frame]) ?? new Map<string, Amount>();
      addTo(parts, TIER_NAMES[tierOfFrame], sums.amount(frame));
      tiers.set(functionOf[frame], parts);
    }
  }
  return tiers;
});

export function namedFigures(
  slice: Slice,
  amounts: Iterable<readonly [string, Amount]>,
): NamedFigure[] {
  const figures = [...amounts].map(([name, amount]) => ({ name, ...slice.figure(amount) }));
  return figures.sort(hottestFirst);
}

export function functionRow(slice: Slice, sums: RowSums, func: FunctionIndex): FunctionRow {
  const { functions } = slice.profile;
  if (functions.name[func] === undefined) {
    throw new InputError('This run has no such function; choose one from its Functions table.');
  }
  const tiers = tiersOf(slice).get(func);
  const ref = slice.index.functionRef(func);
  const isOwn = ref.category === 'own';
  return Object.assign(ref, {
    endLine: positionOrNull(functions.endLine[func]),
    cost: isOwn ? slice.figure(sums.cost.amount(func)) : null,
    self: slice.figure(sums.self.amount(func)),
    total: slice.knows.stacks ? slice.figure(sums.total.amount(func)) : null,
    tiers: tiers && tiers.size > 1 ? namedFigures(slice, tiers) : [],
    unplaced: gapFigures(slice, selfGaps(slice).get(func)),
    unplacedCost: gapFigures(slice, costGaps(slice).get(func)),
  });
}

export function functionsView(slice: Slice, query: TableQuery): Page<FunctionRow> {
  const { index } = slice;
  const { script, line } = slice.profile.functions;
  const sums = slice.matchingFunctions();
  const functions = sortedGroups(
    {
      sums,
      nameOf: (func) => index.nameOf(func),
      fileOf: (func) => (script[func] === NONE ? '' : index.fileOf(script[func])),
      lineOf: (func) => line[func],
    },
    query,
  );
  return page(slice.basis(), functions, query, (func) => functionRow(slice, sums, func));
}
