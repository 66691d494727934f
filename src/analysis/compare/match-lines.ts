import { renumber } from '../../model/renumber';
import type { ComparedPlace } from '../comparison-types';
import { lineOwners, lineText } from '../lines';
import { newItem, placeIn, type ComparedItem, type ComparedTable } from './compared-table';
import { followLine, type FileMatching, type FileVersion, type MatchedFile } from './match-files';
import type { FunctionTable } from './match-functions';
import type { ComparedRun, LineRange, Side } from './sides';

/** A line or rewritten block, with the line of the matched file's text that it stands on. */
interface LineItem extends ComparedItem {
  anchor?: { file: MatchedFile; line: number };
}

export function matchLines(
  runs: ComparedRun[],
  files: FileMatching,
  functions: FunctionTable,
): ComparedTable {
  const items: LineItem[] = [];
  const itemsByKey = new Map<string, number>();
  const withoutText = new Set(
    files.versions.flat().flatMap(({ file, diff }) => (diff === 'unknown' ? [file] : [])),
  );
  const itemOf = runs.map((run, runIndex) => {
    const { index } = run.views;
    const table = index.lines();
    const owners = lineOwners(run.views.slice({}));
    return table.line.map((line, row) => {
      const script = table.script[row];
      const version = files.versions[runIndex][script];
      const owner = index.functionRef(owners[row]);
      const { key, anchor } = withoutText.has(version.file)
        ? byOffset(functions.itemOf[runIndex][owner.functionId], line - (owner.line ?? 0))
        : byDiff(version, line);
      const item = itemsByKey.get(key) ?? items.push({ ...newItem(owner), anchor }) - 1;
      itemsByKey.set(key, item);
      const { places } = items[item];
      const place = (places[run.side] ??= placeIn(run.side, version.file, owner.file, line));
      widen(place, line);
      return item;
    });
  });
  for (const item of items) {
    placeWhereUnsampled(item, runs, files);
    item.text = textOf(item, runs);
  }
  const groupings = runs.map(({ views }, run) => ({
    size: items.length,
    ofStack: renumber(views.index.lines().ofStack, itemOf[run]),
  }));
  return { items, groupings };
}

type LineKey = Pick<LineItem, 'anchor'> & { key: string };

/** Without sources, the best guess is that a line keeps its distance from its function's start. */
function byOffset(func: number, offset: number): LineKey {
  return { key: `function ${func} + ${offset}` };
}

function byDiff({ file, diff }: FileVersion, line: number): LineKey {
  const contains = ({ first, last }: LineRange, at: number): boolean => first <= at && at <= last;
  const ownBlocks = typeof diff === 'string' ? [] : diff.changedBlocks;
  const rewritten = ownBlocks.find(({ before }) => contains(before, line));
  const followed = followLine(diff, line)?.line ?? rewritten?.after.first;
  if (followed === undefined) {
    return { key: `${file.id} removed ${line}` };
  }
  const allBlocks = [...file.diffs.values()].flatMap(({ changedBlocks }) => changedBlocks);
  const block = allBlocks.find(({ after }) => contains(after, followed));
  return { key: `${file.id}:${block?.after.first ?? followed}`, anchor: { file, line: followed } };
}

/** A block reaches from its first sampled line to its last. */
function widen(place: ComparedPlace, line: number): void {
  place.line = Math.min(place.line ?? line, line);
  place.endLine = Math.max(place.endLine ?? line, line);
}

/** A line that is still there and lost all its samples is faster, not gone. */
function placeWhereUnsampled(item: LineItem, runs: ComparedRun[], files: FileMatching): void {
  runs.forEach(({ side, isFirst, views }, run) => {
    const script = item.anchor?.file.script[side];
    if (!isFirst || item.places[side] || !item.anchor || script === undefined) {
      return;
    }
    const { file, diff } = files.versions[run][script];
    const line =
      typeof diff === 'string' ? item.anchor.line : diff.toBefore(item.anchor.line)?.line;
    if (line !== undefined) {
      item.places[side] = placeIn(side, file, views.index.fileOf(script), line);
    }
  });
}

function textOf({ places }: LineItem, runs: ComparedRun[]): string | undefined {
  const side: Side = places.head ? 'head' : 'base';
  const { script = null, line = null } = places[side] ?? {};
  const run = runs.find((candidate) => candidate.side === side);
  return run && script !== null && line !== null
    ? lineText(run.views.index, script, line)
    : undefined;
}
