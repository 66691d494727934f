import { CATEGORIES } from '../model/categories';
import { NONE, type ScriptIndex } from '../model/profile';
import { frameSums } from './functions';
import type { ProfileIndex } from './profile-index';
import { hasTimeRange } from './sample-spans';
import { perSamples, perSlice, type Slice } from './slice';
import type { SelfAndTotal, Sums } from './sums';
import { page, sortedGroups } from './tables';
import type { Basis, Category, HottestShare, LineRow, Page, ViewQuery } from './view-types';

const MAX_TEXT_LENGTH = 160;
const LEAST_OWN_PART = 0.01;

export const hasLineTotals = ({ profile }: Slice): boolean =>
  profile.knows.stacks && profile.knows.positions === 'every-frame';

/** For each line, the function of its hottest frame. One line can hold several functions. */
export const lineOwners = perSamples((slice): Int32Array => {
  const lines = slice.index.lines();
  const sums = frameSums(slice);
  const owners = new Int32Array(lines.size);
  const hottest = new Float64Array(lines.size).fill(-1);
  lines.ofFrame.forEach((line, frame) => {
    if (line !== NONE && sums.values[frame] > hottest[line]) {
      hottest[line] = sums.values[frame];
      owners[line] = slice.profile.frames.function[frame];
    }
  });
  return owners;
});

export const allLines = perSamples((slice): SelfAndTotal => {
  const lines = slice.index.lines();
  const self = frameSums(slice).grouped(lines.ofFrame, lines.size);
  // Without positions in the callers, a total would be a part passed off as the whole.
  return { self, total: hasLineTotals(slice) ? slice.totalsBy(lines) : self };
});

export const matchingLines = perSlice((slice): SelfAndTotal => {
  const owners = lineOwners(slice);
  return slice.filtered(slice.index.lines(), allLines(slice), (line) =>
    slice.index.factsOf(owners[line]),
  );
});

export function hottestShare(slice: Slice): HottestShare {
  const largest = ({ values }: Sums): number =>
    slice.shareOf(values.reduce((most, value) => Math.max(most, value), 0));
  return { self: largest(allLines(slice).self), total: largest(allLines(slice).total) };
}

export function linesBasis(slice: Slice): Basis {
  const { positions } = slice.profile.knows;
  return slice.basis(
    positions === 'function' &&
      'This profile names functions but not the lines in them; record it with Heatline for lines.',
    positions === 'line-totals' &&
      hasTimeRange(slice.selection) &&
      'Line figures in a time range are estimates: this profile counts lines without their times.',
    !hasLineTotals(slice) &&
      slice.filtersBy('total') &&
      'This profile has no total per line, so on lines the filter reads "total" as "self".',
  );
}

export function lineText(
  index: ProfileIndex,
  script: ScriptIndex,
  line: number,
): string | undefined {
  const text = index
    .textLines(script)
    ?.at(line - 1)
    ?.trim();
  return text && text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

export function lineRow(slice: Slice, sums: SelfAndTotal, line: number): LineRow {
  const { index } = slice;
  const script = index.lines().script[line];
  const owner = lineOwners(slice)[line];
  return {
    script,
    file: index.fileOf(script),
    line: index.lines().line[line],
    functionId: owner,
    name: index.nameOf(owner),
    category: index.scriptOrigin(script).category,
    self: slice.figure(sums.self.amount(line)),
    total: hasLineTotals(slice) ? slice.figure(sums.total.amount(line)) : null,
  };
}

/** The sampled lines of one script, in order of line. */
export function linesOfScript(slice: Slice, sums: SelfAndTotal, script: ScriptIndex): LineRow[] {
  const rows: LineRow[] = [];
  slice.index.lines().script.forEach((scriptOfLine, line) => {
    if (scriptOfLine === script && sums.total.has(line)) {
      rows.push(lineRow(slice, sums, line));
    }
  });
  return rows.sort((a, b) => a.line - b.line);
}

/** In a run of a tool such as ESLint, the user's own code is a few samples in its settings. */
function categoryOfProgram(slice: Slice): Category {
  const [own, dependencies] = slice.functions.grouped(
    slice.index.categories(),
    CATEGORIES.length,
  ).values;
  return own < LEAST_OWN_PART * dependencies ? 'dependency' : 'own';
}

export function linesView(slice: Slice, query: ViewQuery<'lines'>): Page<LineRow> {
  const { index } = slice;
  const table = index.lines();
  const sums = matchingLines(slice);
  const owners = lineOwners(slice);
  const category = query.ofProgram && categoryOfProgram(slice);
  const lines = sortedGroups(
    {
      sums,
      includes: (line) => !category || index.scriptOrigin(table.script[line]).category === category,
      nameOf: (line) => index.nameOf(owners[line]),
      fileOf: (line) => index.fileOf(table.script[line]),
      lineOf: (line) => table.line[line],
    },
    query,
  );
  return page(linesBasis(slice), lines, query, (line) => {
    const row = lineRow(slice, sums, line);
    return { ...row, text: lineText(index, row.script, row.line) };
  });
}
