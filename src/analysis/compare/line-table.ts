import { renumber } from '../../model/renumber';
import type { LineRange } from '../../model/text-lines';
import type { ComparedPlace } from './comparison-types';
import { inferredLines, lineOwners, lineText } from '../views/lines/lines';
import { newItem, placeIn, type ComparedItem, type ComparedTable } from './compared-table';
import { followLine, type FileMatching, type MatchedScript, type MatchedFile } from './match-files';
import type { MatchedFunctions } from './match-functions';
import { SIDES, type ComparedRun, type Side } from './sides';

/** A line or rewritten block, with the line of the matched file's text that it stands on. */
export interface LineItem extends ComparedItem {
  inFile?: { file: MatchedFile; line: number };
  /** In place of `inFile` where there is no text: its distance from its function's first line. */
  offset?: number;
  file: MatchedFile;
  /** Its function's item. */
  func: number;
}

export interface ComparedLines extends ComparedTable {
  items: LineItem[];
  /** By run, then by the row in its table of lines. */
  itemOf: Int32Array[];
  functions: MatchedFunctions;
}

export function comparedLines(
  runs: ComparedRun[],
  files: FileMatching,
  functions: MatchedFunctions,
): ComparedLines {
  const items: LineItem[] = [];
  const itemsByKey = new Map<string, number>();
  const withoutText = new Set(
    files.versions.flat().flatMap(({ file, diff }) => (diff === 'unknown' ? [file] : [])),
  );
  const itemOf = runs.map((run, runIndex) => {
    const { index } = run.views;
    const table = index.lines();
    const slice = run.views.slice({});
    const owners = lineOwners(slice);
    return table.line.map((line, row) => {
      const script = table.script[row];
      const version = files.versions[runIndex][script];
      const owner = index.functionRef(owners[row]);
      const func = functions.itemOf[runIndex][owner.functionId];
      const { key, ...where } = withoutText.has(version.file)
        ? byOffset(func, line - (owner.line ?? 0))
        : byDiff(version, line);
      const item =
        itemsByKey.get(key) ??
        items.push({ ...newItem(owner), ...where, file: version.file, func }) - 1;
      itemsByKey.set(key, item);
      const { places } = items[item];
      items[item].inferred ||= inferredLines(slice).has(row);
      // The line numbers of an older version mean nothing in the newest, which places refer to.
      if (slice.showsScript(script)) {
        const place = (places[run.side] ??= placeIn(run.side, version.file, owner.file, line));
        widen(place, line, table.endLine[row]);
      }
      return item;
    });
  });
  for (const item of items) {
    placeWhereUnsampled(item, runs, files);
    if (item.offset !== undefined) {
      placeByOffset(item, item.offset, functions.items[item.func]);
    }
    item.isOnBothSides = item.file.isOnBothSides;
    item.text = textOf(item, runs);
  }
  const groupings = runs.map(({ views }, run) => ({
    size: items.length,
    ofStack: renumber(views.index.lines().ofStack, itemOf[run]),
  }));
  return { items, groupings, itemOf, functions };
}

type LineKey = Pick<LineItem, 'inFile' | 'offset'> & { key: string };

/** Without sources, the best guess is that a line keeps its distance from its function's start. */
function byOffset(func: number, offset: number): LineKey {
  return { key: `function ${func} + ${offset}`, offset };
}

function byDiff({ file, diff }: MatchedScript, line: number): LineKey {
  const contains = ({ first, last }: LineRange, at: number): boolean => first <= at && at <= last;
  const ownBlocks = typeof diff === 'string' ? [] : diff.changedBlocks;
  const rewritten = ownBlocks.find(({ before }) => contains(before, line));
  const followed = followLine(diff, line)?.line ?? rewritten?.after.first;
  if (followed === undefined) {
    return { key: `${file.id} removed ${line}` };
  }
  const allBlocks = [...file.diffs.values()].flatMap(({ changedBlocks }) => changedBlocks);
  const block = allBlocks.find(({ after }) => contains(after, followed));
  return { key: `${file.id}:${block?.after.first ?? followed}`, inFile: { file, line: followed } };
}

/** A block reaches from its first sampled line to its last. */
function widen(place: ComparedPlace, line: number, endLine: number): void {
  place.line = Math.min(place.line ?? line, line);
  place.endLine = Math.max(place.endLine ?? line, endLine);
}

/** A line that is still there and lost all its samples is faster, not gone. */
function placeWhereUnsampled(item: LineItem, runs: ComparedRun[], files: FileMatching): void {
  runs.forEach(({ side, isFirst, views }, run) => {
    const script = item.inFile?.file.script[side];
    if (!isFirst || item.places[side] || !item.inFile || script === undefined) {
      return;
    }
    const { file, diff } = files.versions[run][script];
    const line =
      typeof diff === 'string' ? item.inFile.line : diff.toBefore(item.inFile.line)?.line;
    if (line !== undefined) {
      item.places[side] = placeIn(side, file, views.index.fileOf(script), line);
    }
  });
}

/** Nothing shows that a line without a text was added or removed, so it is neither new nor gone. */
function placeByOffset({ places }: LineItem, offset: number, func: ComparedItem): void {
  for (const side of SIDES) {
    const start = func.places[side];
    if (start && start.line !== null) {
      places[side] ??= { ...start, line: start.line + offset, endLine: start.line + offset };
    }
  }
}

function textOf({ places }: LineItem, runs: ComparedRun[]): string | undefined {
  const side: Side = places.head ? 'head' : 'base';
  const { script = null, line = null } = places[side] ?? {};
  const run = runs.find((candidate) => candidate.side === side);
  return run && script !== null && line !== null
    ? lineText(run.views.index, script, line)
    : undefined;
}
