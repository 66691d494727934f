import { InputError } from '../../../model/input-error';
import { allMetrics } from '../../../model/measurements';
import { NONE, type FunctionIndex, type Profile } from '../../../model/profile';
import { hasTimeRange } from '../../slice/sample-spans';
import { perSlice, type Slice } from '../../slice/slice';
import type { Basis, Selection } from '../../view-types';
import { allLines, sortedLines, tableRow } from '../lines/lines';
import { compareText, page } from '../paging';
import { waitsByLine, type LineWaits } from './line-waits';
import { loopAround } from './loop-around';
import type { RelatedWait, WaitRow, Waits, WaitsInARow, WaitsQuery } from './wait-types';

const MOST_RELATED = 3;
/** A run of waits is worth a mark in the editor from this many on, if they add up to this long. */
const NOTABLE_COUNT = 10;
const NOTABLE_MS = 10;
/** A shorter wait has not left the process: it is only the passing of promises. */
const NOTABLE_EACH_MS = 0.03;

/** The selection in the run's waits, whichever metric it names. */
export function inWaits(profile: Profile, selection: Selection): Selection {
  const metric = allMetrics(profile).find(({ isWaiting }) => isWaiting);
  if (!metric) {
    throw new InputError(
      'This profile has no waits; record it with `--measure waits`, or with Profile Waiting in the editor.',
    );
  }
  return { ...selection, metric: metric.name };
}

export function waitsView(slice: Slice, query: WaitsQuery): Waits {
  const { sortBy = 'costMs', reversed, script } = query;
  const all = waitRows(slice);
  const rows = all
    .filter((row) => script === undefined || row.script === script)
    .sort((a, b) => compareRows(sortBy, a, b));
  return {
    ...page(waitsBasis(slice, all), reversed ? rows.reverse() : rows, query, (row) => row),
    largestCostMs: allLines(slice).cost.values.reduce((most, ms) => Math.max(most, ms), 0),
  };
}

function compareRows(order: NonNullable<WaitsQuery['sortBy']>, a: WaitRow, b: WaitRow): number {
  if (order === 'file') {
    return compareText(a.file, b.file) || a.line - b.line;
  }
  return b[order] - a[order] || Number(a.isStanding) - Number(b.isStanding) || b.waitMs - a.waitMs;
}

function waitsBasis(slice: Slice, rows: WaitRow[]): Basis {
  const unplaced = waitsByLine(slice).get(NONE);
  const notes = [
    hasTimeRange(slice.selection) &&
      'A time range selects the waits that began in it, with their whole length.',
    rows.some(({ isEstimate }) => isEstimate) &&
      'Waits came too fast to look at each, so figures marked ≈ are estimates from a sample, and those marked ≥ are what the sample had.',
    rows.filter(({ stillWaiting, isStanding }) => stillWaiting > 0 && !isStanding).length > 1 &&
      'Of the lines that are still waiting, one may be waiting for another. That is known only when a wait ends, so each has the whole of its open waits as cost.',
    unplaced !== undefined &&
      `${unplaced.count} waits of ${Math.round(unplaced.waitMs)} ms in all have no line, because the run lacks the code or the source map for them.`,
  ];
  return { ...slice.basis(), notes: notes.filter((note) => note !== false) };
}

const waitRows = perSlice((slice): WaitRow[] => {
  const { index } = slice;
  const byLine = waitsByLine(slice);
  const isOwn = (line: number): boolean =>
    index.scriptOwner(index.lines().script[line]).category === 'own';
  const listed = sortedLines(slice, {}, isOwn).flatMap((line) => {
    const sums = byLine.get(line);
    return sums ? { sums, row: waitRow(slice, line, sums) } : [];
  });
  const callers = new Map<FunctionIndex, RelatedWait[]>();
  for (const { sums, row } of listed) {
    const { script, file, line, name } = row;
    sums.msByInnerFunction.forEach((waitMs, func) => {
      callers.set(func, [...(callers.get(func) ?? []), { script, file, line, name, waitMs }]);
    });
  }
  return listed.map(({ row }) => ({ ...row, awaitedBy: longest(callers.get(row.functionId)) }));
});

function waitRow(slice: Slice, line: number, sums: LineWaits): WaitRow {
  const row = tableRow(slice, line);
  const { waitMs, count, maxMs, openMs, idleMs, stillWaiting, stillWaitingMs } = sums;
  const waitedFor = [...sums.msByInnerFunction].map(([func, ms]): RelatedWait => {
    const { name, script, file, line } = slice.index.factsOf(func);
    return { name, script, file, line, waitMs: ms };
  });
  return {
    ...row,
    waitMs,
    count,
    maxMs,
    openMs,
    idleMs,
    heldMs: Math.max(0, waitMs - idleMs),
    costMs: row.self.value,
    stillWaiting,
    stillWaitingMs,
    isStanding: sums.isStanding,
    isEstimate: sums.isEstimate,
    inARow: inARow(slice, line, sums),
    waitedFor: longest(waitedFor),
    awaitedBy: [],
  };
}

function inARow({ index }: Slice, line: number, sums: LineWaits): WaitsInARow | null {
  if (!sums.longestSeries) {
    return null;
  }
  const { count, ms } = sums.longestSeries;
  const isByDesign = sums.isStanding || loopAround(index, line) === 'for await';
  const eachMs = ms / count;
  const losesTime = eachMs >= NOTABLE_EACH_MS && sums.waitMs >= NOTABLE_MS;
  const isNotable = !isByDesign && count >= NOTABLE_COUNT && losesTime;
  return { count, eachMs, calls: sums.seriesCount, isNotable };
}

function longest(related: RelatedWait[] = []): RelatedWait[] {
  return related.toSorted((a, b) => b.waitMs - a.waitMs).slice(0, MOST_RELATED);
}
