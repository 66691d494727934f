import { InputError } from '../model/input-error';
import { LineGap, NONE, Tier, type FunctionIndex } from '../model/profile';
import { positionOrNull } from './profile-index';
import { perSamples, type Slice } from './slice';
import { addTo, hottestFirst, type Amount, type SelfAndTotal, type Sums } from './sums';
import { page, sortedGroups } from './tables';
import type { FunctionRow, NamedFigure, Page, TableQuery } from './view-types';

export const TIER_NAMES: Record<Tier, string> = {
  [Tier.Unknown]: 'unknown tier',
  [Tier.Ignition]: 'Ignition (interpreter)',
  [Tier.Sparkplug]: 'Sparkplug (baseline)',
  [Tier.Maglev]: 'Maglev (optimised)',
  [Tier.TurboFan]: 'TurboFan (optimised)',
};

const GAP_NAMES: Record<LineGap, string> = {
  [LineGap.None]: 'line unknown',
  [LineGap.InlinedCode]: 'inlined code, line unknown',
  [LineGap.MinifiedCode]: 'minified code, line unknown',
  [LineGap.NoPositionTable]: 'code without a position table, line unknown',
  [LineGap.NotInSourceMap]: 'generated code, not in the source map',
  [LineGap.FramelessBuiltin]: 'a V8 builtin, line unknown',
};

/** Self sums by frame. */
export const frameSums = perSamples(({ profile, stacks }): Sums =>
  stacks.grouped(profile.stacks.frame, profile.frames.length),
);

type Breakdown = Map<FunctionIndex, Map<string, Amount>>;

/** Each function's self time by a mark on its frames. Frames marked 0 are left out. */
function breakDown(slice: Slice, marks: Uint8Array, names: Record<number, string>): Breakdown {
  const breakdown: Breakdown = new Map();
  for (let frame = 0; frame < marks.length; frame++) {
    if (marks[frame] !== 0 && frameSums(slice).has(frame)) {
      const func = slice.profile.frames.function[frame];
      const parts = breakdown.get(func) ?? new Map<string, Amount>();
      addTo(parts, names[marks[frame]], frameSums(slice).amount(frame));
      breakdown.set(func, parts);
    }
  }
  return breakdown;
}

const tiersOf = perSamples((slice) => breakDown(slice, slice.profile.frames.tier, TIER_NAMES));
const gapsOf = perSamples((slice) => breakDown(slice, slice.profile.frames.lineGap, GAP_NAMES));

export function namedFigures(
  slice: Slice,
  amounts: Iterable<readonly [string, Amount]>,
): NamedFigure[] {
  const figures = [...amounts].map(([name, amount]) => ({ name, ...slice.figure(amount) }));
  return figures.sort(hottestFirst);
}

export function unplacedInlinedShare(slice: Slice): number {
  let value = 0;
  for (const gaps of gapsOf(slice).values()) {
    value += gaps.get(GAP_NAMES[LineGap.InlinedCode])?.value ?? 0;
  }
  return slice.shareOf(value);
}

export function functionRow(slice: Slice, sums: SelfAndTotal, func: FunctionIndex): FunctionRow {
  const { functions, knows } = slice.profile;
  if (functions.name[func] === undefined) {
    throw new InputError('This run has no such function; choose one from its Functions table.');
  }
  const tiers = tiersOf(slice).get(func);
  const gaps = gapsOf(slice).get(func);
  return Object.assign(slice.index.functionRef(func), {
    endLine: positionOrNull(functions.endLine[func]),
    self: slice.figure(sums.self.amount(func)),
    total: knows.stacks ? slice.figure(sums.total.amount(func)) : null,
    tiers: tiers && tiers.size > 1 ? namedFigures(slice, tiers) : [],
    unplaced: gaps ? namedFigures(slice, gaps) : [],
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
