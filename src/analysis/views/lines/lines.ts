import { CATEGORIES } from '../../../model/categories';
import { ALLOCATED_METRIC, hasLineTotals, RETAINED_METRIC } from '../../../model/measurements';
import { NONE, type ScriptIndex } from '../../../model/profile';
import { costByFrame, inferredByFrame } from '../cost/cost-sums';
import type { ProfileIndex } from '../../indexes/profile-index';
import { hasTimeRange } from '../../slice/sample-spans';
import { frameSums, perSamples, perSlice, type Slice } from '../../slice/slice';
import { hasRow, type RowSums, type Sums } from '../../slice/sums';
import { page, sortedGroups } from '../paging';
import type {
  Basis,
  Category,
  HottestShare,
  LineRow,
  Page,
  TableQuery,
  ViewQuery,
} from '../../view-types';

const MAX_TEXT_LENGTH = 160;
const LEAST_OWN_PART = 0.01;

/** For each line, the function of its hottest frame. One line can hold several functions. */
export const lineOwners = perSamples((slice): Int32Array => {
  const lines = slice.index.lines();
  const sums = costByFrame(slice);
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

export const allLines = perSamples((slice): RowSums => {
  const lines = slice.index.lines();
  const cost = costByFrame(slice).grouped(lines.ofFrame, lines.size);
  const self = frameSums(slice).grouped(lines.ofFrame, lines.size);
  return { cost, self, total: hasLineTotals(slice.knows) ? slice.totalsBy(lines) : self };
});

export const inferredLines = perSamples((slice): Sums => {
  const lines = slice.index.lines();
  return inferredByFrame(slice).grouped(lines.ofFrame, lines.size);
});

export const matchingLines = perSlice((slice): RowSums => {
  const owners = lineOwners(slice);
  return slice.filtered(slice.index.lines(), allLines(slice), (line) =>
    slice.index.factsOf(owners[line]),
  );
});

export function hottestShare(slice: Slice): HottestShare {
  const largest = ({ values }: Sums): number =>
    slice.shareOf(values.reduce((most, value) => Math.max(most, value), 0));
  const { cost, self, total } = allLines(slice);
  return { cost: largest(cost), self: largest(self), total: largest(total) };
}

export function linesBasis(slice: Slice, sortBy?: TableQuery['sortBy']): Basis {
  const { positions } = slice;
  const subject = positions.length > 1 ? 'A part of this profile' : 'This profile';
  return slice.basis(
    positions.includes('function') &&
      `${subject} names functions but not the lines in them${wayToLines(slice)}.`,
    positions.includes('line-totals') &&
      hasTimeRange(slice.selection) &&
      'Line figures in a time range are estimates: this profile counts lines without their times.',
    !hasLineTotals(slice.knows) &&
      slice.filtersBy('total') &&
      'This profile has no total per line, so on lines the filter reads "total" as "self".',
    !hasLineTotals(slice.knows) &&
      sortBy === 'total' &&
      'This profile has no total per line, so its lines are sorted by self.',
  );
}

function wayToLines({ metric, profile }: Slice): string {
  if (metric.name === RETAINED_METRIC.name) {
    return ', since V8 does not tell on which line a surviving object was allocated';
  }
  if (metric.name !== ALLOCATED_METRIC.name) {
    return '; record it with Heatline for lines';
  }
  if (profile.run.platform === 'win32') {
    return ', and counts an inlined function as its caller; Windows gives no more';
  }
  const how = profile.run.command ? 'the precise collector' : 'starting the program with Heatline';
  return `, and counts an inlined function as its caller; lines take ${how}`;
}

export function lineText(
  index: ProfileIndex,
  script: ScriptIndex,
  line: number,
): string | undefined {
  const text = index.textLines(script)?.at(line - 1);
  return text && shortened(text.trim());
}

function shortened(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

export function lineRow(slice: Slice, sums: RowSums, line: number): LineRow {
  const { index } = slice;
  const script = index.lines().script[line];
  const { category } = index.scriptOwner(script);
  const owner = lineOwners(slice)[line];
  return {
    script,
    file: index.fileOf(script),
    line: index.lines().line[line],
    endLine: index.lines().endLine[line],
    functionId: owner,
    name: index.nameOf(owner),
    category,
    cost: category === 'own' ? slice.figure(sums.cost.amount(line)) : null,
    inferred: inferredLines(slice).has(line),
    self: slice.figure(sums.self.amount(line)),
    total: hasLineTotals(slice.knows) ? slice.figure(sums.total.amount(line)) : null,
  };
}

/** The sampled lines of one script, in order of line. */
export function linesOfScript(slice: Slice, sums: RowSums, script: ScriptIndex): LineRow[] {
  const rows: LineRow[] = [];
  slice.index.lines().script.forEach((scriptOfLine, line) => {
    if (scriptOfLine === script && hasRow(sums, line)) {
      rows.push(lineRow(slice, sums, line));
    }
  });
  return rows.sort((a, b) => a.line - b.line);
}

/**
 * Whose lines to list as the program: own code, or the dependencies if own code has next to no
 * cost. In a run of ESLint, for example, own code is only a few samples in a settings file.
 */
export function categoryOfProgram(slice: Slice): Category {
  const { cost } = slice.allFunctions();
  const [own, dependencies] = cost.grouped(slice.index.categories(), CATEGORIES.length).values;
  return own < LEAST_OWN_PART * dependencies ? 'dependency' : 'own';
}

export function linesView(slice: Slice, query: ViewQuery<'lines'>): Page<LineRow> {
  const { index } = slice;
  const category = query.ofProgram && categoryOfProgram(slice);
  const isListed = (line: number): boolean =>
    !category || index.scriptOwner(index.lines().script[line]).category === category;
  const lines = sortedLines(slice, query, isListed);
  const basis = linesBasis(slice, query.sortBy);
  return page(basis, lines, query, (line) => tableRow(slice, line));
}

/** Leaves out the versions of a file that are not chosen. */
export function sortedLines(
  slice: Slice,
  query: TableQuery,
  isListed: (line: number) => boolean,
): number[] {
  const { index } = slice;
  const table = index.lines();
  const owners = lineOwners(slice);
  const isShown = slice.profile.scripts.map((_, script) => slice.showsScript(script));
  return sortedGroups(
    {
      sums: matchingLines(slice),
      includes: (line) => isShown[table.script[line]] && isListed(line),
      nameOf: (line) => index.nameOf(owners[line]),
      fileOf: (line) => index.fileOf(table.script[line]),
      lineOf: (line) => table.line[line],
    },
    query,
  );
}

export function tableRow(slice: Slice, line: number): LineRow {
  const row = lineRow(slice, matchingLines(slice), line);
  return { ...row, text: rowText(slice.index, row) };
}

/**
 * All lines of the row, joined. The first alone, such as `return words`, may not be the slow part.
 */
function rowText(index: ProfileIndex, { script, line, endLine }: LineRow): string | undefined {
  const lines = index.textLines(script)?.slice(line - 1, endLine);
  return lines && shortened(lines.map((text) => text.trim()).join(' '));
}
