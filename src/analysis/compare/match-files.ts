import type { ScriptIndex } from '../../model/profile';
import { filesOf, pairFiles, type RunFile } from './pair-files';
import type { ComparedRun, DiffLines, FollowedLine, LineDiff, Side } from './sides';

/** A file as the first run that has it saw it. Lines are counted in that text. */
export interface MatchedFile extends RunFile {
  id: number;
  /** In the first run of each side. */
  script: { base?: ScriptIndex; head?: ScriptIndex };
  /** Those with samples in it. */
  sides: Set<Side>;
  /** A side without samples in it is known to have it all the same. */
  isOnBothSides?: boolean;
  /** From each other text of this file to `text`. */
  diffs: Map<string, LineDiff>;
}

/** One script of one run, and how its lines relate to its file's. */
export interface MatchedScript {
  file: MatchedFile;
  /** As it ran, if the run holds that. */
  text: string | undefined;
  /** `unknown` if either text is missing. */
  diff: LineDiff | 'same' | 'unknown';
}

export interface FileMatching {
  files: MatchedFile[];
  /** By run, then by script. */
  versions: MatchedScript[][];
}

export function matchFiles(runs: ComparedRun[], diffLines: DiffLines): FileMatching {
  const files = new Map<RunFile, MatchedFile>();
  const versions = runs.map((run) => {
    const scripts = filesOf(run);
    // A file that was edited during a run is several scripts. The newest stands for them all.
    const isNewest = (script: ScriptIndex): boolean => run.views.slice({}).showsScript(script);
    const newest = scripts.filter((_, script) => isNewest(script));
    const byPath = new Map(newest.map((script) => [script.path, script]));
    const partners = pairFiles(new Set(byPath.values()), new Set(files.keys()));
    return scripts.map((candidate, script): MatchedScript => {
      const standIn = byPath.get(candidate.path) ?? candidate;
      const first = partners.get(standIn) ?? standIn;
      const file: MatchedFile = files.get(first) ?? {
        ...first,
        id: files.size,
        script: {},
        sides: new Set(),
        diffs: new Map(),
      };
      files.set(first, file);
      file.sides.add(run.side);
      if (run.isFirst && isNewest(script)) {
        file.script[run.side] = script;
      }
      return { file, text: candidate.text, diff: diffTo(file, candidate.text, diffLines) };
    });
  });
  markUnsampled([...files.values()], runs);
  return { files: [...files.values()], versions };
}

/** A version's line in its matched file's text. With no texts to go by, it is taken as it is. */
export function followLine(diff: MatchedScript['diff'], line: number): FollowedLine | null {
  return typeof diff === 'string' ? { line, changed: false } : diff.toAfter(line);
}

/**
 * A run lists only the files that it has samples in. Node's own are on both sides all the same, and
 * so is a file that is still on the disk, if both sides ran in one folder.
 */
function markUnsampled(files: MatchedFile[], runs: ComparedRun[]): void {
  const folders = new Set(runs.map(({ views }) => views.index.profile.run.cwd));
  const sharesFolder = folders.size === 1 && !folders.has(undefined);
  for (const file of files) {
    const isStillThere = sharesFolder && file.isOnDisk && !file.sides.has('head');
    file.isOnBothSides = file.category === 'node' || isStillThere;
  }
}

function diffTo(
  file: MatchedFile,
  text: string | undefined,
  diffLines: DiffLines,
): MatchedScript['diff'] {
  if (text === undefined || file.text === undefined) {
    return 'unknown';
  }
  if (text === file.text) {
    return 'same';
  }
  const diff = file.diffs.get(text) ?? diffLines(text, file.text);
  file.diffs.set(text, diff);
  return diff;
}
