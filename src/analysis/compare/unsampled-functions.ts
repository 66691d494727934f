/** A run lists only the functions that it has samples in. One that it lacks may be there, and cheap. */
import { placeIn, type ComparedItem } from './compared-table';
import { followLine, type MatchedFile, type MatchedScript } from './match-files';
import { SIDES, type ComparedRun, type Side } from './sides';

/** A file as the first run of a side has it. */
interface SideFile extends MatchedScript {
  path: string;
  /** Those of an imported profile are read from the disk. */
  lines: string[] | null;
}

/** Finds a function on the side that has no samples in it, so that it is not called new or gone. */
export function placeIfUnsampled(
  item: ComparedItem,
  runs: ComparedRun[],
  versions: MatchedScript[][],
): void {
  const { file, places, name } = item;
  const lacking = SIDES.find((side) => !places[side]);
  if (!lacking) {
    return;
  }
  // Native code and the garbage collector are always there.
  item.isOnBothSides = !file || file.isOnBothSides;
  const other: Side = lacking === 'base' ? 'head' : 'base';
  const there = file && sideFile(file, lacking, runs, versions);
  if (!there) {
    return;
  }
  const followed = follow(
    places[other]?.line ?? null,
    sideFile(file, other, runs, versions),
    there,
  );
  // An imported baseline's lines are those of today's file, which says nothing of what it had.
  const isTextOfSide = there.text !== undefined || lacking === 'head';
  const line = followed ?? (isTextOfSide ? lineThatDefines(name, there.lines) : undefined);
  if (line !== undefined) {
    places[lacking] = placeIn(lacking, file, there.path, line);
  }
}

function sideFile(
  file: MatchedFile,
  side: Side,
  runs: ComparedRun[],
  versions: MatchedScript[][],
): SideFile | undefined {
  const script = file.script[side];
  if (script === undefined) {
    return undefined;
  }
  const run = runs.findIndex((candidate) => candidate.side === side);
  const { index } = runs[run].views;
  return { ...versions[run][script], path: index.fileOf(script), lines: index.textLines(script) };
}

/** Where an unedited line of one side stands on the other. */
function follow(line: number | null, from: SideFile | undefined, to: SideFile): number | undefined {
  if (line === null || !from || from.diff === 'unknown' || to.diff === 'unknown') {
    return undefined;
  }
  const inFile = followLine(from.diff, line);
  const there = inFile && to.diff !== 'same' ? to.diff.toBefore(inFile.line) : inFile;
  return there && !there.changed && !inFile?.changed ? there.line : undefined;
}

/** Such as `function parse(`, `parse = (`, `parse: async (`, or a method's `parse(text) {`. */
function lineThatDefines(name: string, lines: string[] | null): number | undefined {
  const word = /[\p{ID_Continue}]+$/u.exec(name)?.[0];
  if (!word || !lines || name.includes(' ')) {
    return undefined;
  }
  const forms = [
    `function[\\s*]+${word}\\b`,
    `\\b${word}\\s*[=:]\\s*(async\\s*)?(function\\b|\\(|\\w+\\s*=>)`,
    `^[\\w\\s*#]*\\b${word}\\(.*\\{\\s*$`,
  ];
  const definition = new RegExp(forms.join('|'));
  const found = lines.findIndex((line) => line.includes(word) && definition.test(line));
  return found < 0 ? undefined : found + 1;
}
