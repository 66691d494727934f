import type { ScriptIndex } from '../../model/profile';
import type { Category } from '../view-types';
import { pairByKey } from './sides';
import type { ComparedRun, DiffLines, FollowedLine, LineDiff } from './sides';

/** One file of one run. */
interface Candidate {
  path: string;
  segments: string[];
  category: Category;
  text: string | undefined;
}

/** A file as the first run that has it saw it. Lines are counted in that text. */
export interface MatchedFile extends Candidate {
  id: number;
  /** In the first run of each side. */
  script: { base?: ScriptIndex; head?: ScriptIndex };
  /** From each other text of this file to `text`. */
  diffs: Map<string, LineDiff>;
}

/** One script of one run, and how its lines relate to its file's. */
export interface FileVersion {
  file: MatchedFile;
  /** `unknown` if either text is missing. */
  diff: LineDiff | 'same' | 'unknown';
}

export interface FileMatching {
  files: MatchedFile[];
  /** By run, then by script. */
  versions: FileVersion[][];
}

/** Beyond this many unmatched files a side, comparing each with each would be slow. */
const MAX_RENAME_CANDIDATES = 50;
const MAX_SUFFIX_SEGMENTS = 12;

export function matchFiles(runs: ComparedRun[], diffLines: DiffLines): FileMatching {
  const files = new Map<Candidate, MatchedFile>();
  const versions = runs.map((run) => {
    const scripts = candidatesOf(run);
    // A file that was edited during a run is several scripts. The last stands for them all.
    const byPath = new Map(scripts.map((script) => [script.path, script]));
    const partners = pairFiles(new Set(byPath.values()), new Set(files.keys()));
    return scripts.map((candidate, script): FileVersion => {
      const standIn = byPath.get(candidate.path) ?? candidate;
      const first = partners.get(standIn) ?? standIn;
      const file: MatchedFile = files.get(first) ?? {
        ...first,
        id: files.size,
        script: {},
        diffs: new Map(),
      };
      files.set(first, file);
      if (run.isFirst) {
        file.script[run.side] = script;
      }
      return { file, diff: diffTo(file, candidate.text, diffLines) };
    });
  });
  return { files: [...files.values()], versions };
}

/** A version's line in its matched file's text. With no texts to go by, it is taken as it is. */
export function followLine(diff: FileVersion['diff'], line: number): FollowedLine | null {
  return typeof diff === 'string' ? { line, changed: false } : diff.toAfter(line);
}

function candidatesOf({ views: { index } }: ComparedRun): Candidate[] {
  // An imported profile's text is read from the disk, and may be newer than the profile.
  const holdsText = index.profile.run.collector !== undefined;
  return index.profile.scripts.map(({ text }, script) => ({
    path: index.fileOf(script),
    segments: index.fileOf(script).split(/[\\/]/),
    category: index.scriptOrigin(script).category,
    text: holdsText ? text : undefined,
  }));
}

/** By path, then by ever shorter ends of the path, and at last by content, for a renamed file. */
function pairFiles(fresh: Set<Candidate>, known: Set<Candidate>): Map<Candidate, Candidate> {
  const pairs = pairByKey(fresh, known, ({ path }) => path);
  const moved = (length: number) => (file: Candidate) => {
    // Every package has an index.js, so a dependency must agree from its package's name on.
    const packageStart = file.segments.lastIndexOf('node_modules');
    const least = packageStart < 0 ? 1 : file.segments.length - packageStart;
    return file.category === 'node'
      ? null
      : file.segments.slice(-Math.max(length, least)).join('/');
  };
  for (let length = MAX_SUFFIX_SEGMENTS; length >= 1; length--) {
    pairs.push(...pairByKey(fresh, known, moved(length)));
  }
  return new Map([...pairs, ...pairRenamed(fresh, known)]);
}

function pairRenamed(fresh: Set<Candidate>, known: Set<Candidate>): [Candidate, Candidate][] {
  const withLines = (files: Set<Candidate>): { file: Candidate; lines: Set<string> }[] =>
    [...files]
      .filter(({ category, text }) => category === 'own' && text !== undefined)
      .slice(0, MAX_RENAME_CANDIDATES)
      .map((file) => ({ file, lines: new Set(file.text?.match(/\w.*\S/g)) }));
  const others = new Set(withLines(known));
  return withLines(fresh).flatMap(({ file, lines }): [Candidate, Candidate][] => {
    const alike = [...others].filter((other) => {
      const shared = [...lines].filter((line) => other.lines.has(line)).length;
      return 2 * shared > Math.max(lines.size, other.lines.size);
    });
    return alike.length === 1 && others.delete(alike[0]) ? [[file, alike[0].file]] : [];
  });
}

function diffTo(
  file: MatchedFile,
  text: string | undefined,
  diffLines: DiffLines,
): FileVersion['diff'] {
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
