/** Tells which file of one run is which of another. */
import { LineGap, NONE, type Profile, type ScriptIndex } from '../../model/profile';
import type { Category } from '../view-types';
import { pairByKey, type ComparedRun } from './sides';

/** One file of one run. */
export interface RunFile {
  path: string;
  segments: string[];
  /** From the folder that the program ran in, if that is known and the file is in it. */
  relativePath: string | null;
  category: Category;
  /** As it ran. */
  text: string | undefined;
  /** Of its functions that have samples and a name of their own. */
  names: Set<string>;
  /** It is on this machine, at this very path. */
  isOnDisk: boolean;
}

type Pair = [RunFile, RunFile];

/** Beyond this many unmatched files a side, comparing each with each would be slow. */
const MAX_RENAME_CANDIDATES = 50;
const MAX_SUFFIX_SEGMENTS = 12;

export function filesOf({ views: { index } }: ComparedRun): RunFile[] {
  const { run, scripts, functions } = index.profile;
  const changed = changedScripts(index.profile);
  const names = scripts.map(() => new Set<string>());
  functions.name.forEach((name, func) => {
    if (functions.script[func] !== NONE && /^[^\s(]+$/.test(name)) {
      names[functions.script[func]].add(name);
    }
  });
  const folder = run.cwd === undefined ? null : `${run.cwd.replaceAll('\\', '/')}/`;
  return scripts.map(({ text, localPath }, script) => {
    const path = index.fileOf(script);
    const segments = path.split(/[\\/]/);
    const slashed = segments.join('/');
    return {
      path,
      segments,
      relativePath: folder && slashed.startsWith(folder) ? slashed.slice(folder.length) : null,
      category: index.scriptOwner(script).category,
      // An imported profile's text is read from the disk, and may be newer than the profile.
      text: run.origin === 'recorded' && !changed.has(script) ? text : undefined,
      names: names[script],
      isOnDisk: localPath === path,
    };
  });
}

function changedScripts({ frames, functions }: Profile): Set<ScriptIndex> {
  const changed: number = LineGap.ChangedSource;
  const inChanged = frames.function.filter((_, frame) => frames.lineGap[frame] === changed);
  return new Set(inChanged.map((func) => functions.script[func]));
}

/** By path, then as in another checkout, and at last by content, for a renamed file. */
export function pairFiles(fresh: Set<RunFile>, known: Set<RunFile>): Map<RunFile, RunFile> {
  const pairs = pairByKey(fresh, known, ({ path }) => path);
  if (pairs.some(([{ category }]) => category === 'own')) {
    // Both ran in one checkout, so a file that is still there was not moved or renamed.
    fresh = new Set([...fresh].filter(({ category, isOnDisk }) => category !== 'own' || !isOnDisk));
  }
  pairs.push(...pairByKey(fresh, known, ({ relativePath }) => relativePath));
  pairs.push(...pairBySuffix(fresh, known));
  return new Map([...pairs, ...pairRenamed(fresh, known)]);
}

/**
 * By ever shorter ends of the path. Every folder has an index.js, so own files must also be alike,
 * or lie in two folders that an alike pair has shown to be checkouts of one project.
 */
function pairBySuffix(fresh: Set<RunFile>, known: Set<RunFile>): Pair[] {
  const namesakes: Pair[] = [];
  for (let length = MAX_SUFFIX_SEGMENTS; length >= 1; length--) {
    namesakes.push(...pairByKey(fresh, known, (file) => suffixOf(file, length)));
  }
  const checkouts = new Set(namesakes.filter(areAlike).map(differingFolders));
  const isSound = (pair: Pair): boolean =>
    pair[0].category !== 'own' || checkouts.has(differingFolders(pair));
  for (const [a, b] of namesakes.filter((pair) => !isSound(pair))) {
    fresh.add(a);
    known.add(b);
  }
  return namesakes.filter(isSound);
}

/** A dependency must agree from its package's name on. */
function suffixOf({ segments, category }: RunFile, length: number): string | null {
  const packageStart = segments.lastIndexOf('node_modules');
  const least = packageStart < 0 ? 1 : segments.length - packageStart;
  return category === 'node' ? null : segments.slice(-Math.max(length, least)).join('/');
}

/** `/old/src/a.js` and `/new/src/a.js` give a key for `/old` and `/new`. */
function differingFolders(pair: Pair): string {
  const [a, b] = pair.map(({ segments }) => [...segments]);
  while (a.length > 0 && a.at(-1) === b.at(-1)) {
    a.pop();
    b.pop();
  }
  return JSON.stringify([a, b]);
}

function areAlike([a, b]: Pair): boolean {
  if (a.text !== undefined && b.text !== undefined) {
    const [linesOfA, linesOfB] = [linesOf(a), linesOf(b)];
    return 2 * countShared(linesOfA, linesOfB) >= Math.min(linesOfA.size, linesOfB.size);
  }
  return 2 * countShared(a.names, b.names) >= Math.min(a.names.size, b.names.size);
}

function linesOf({ text }: RunFile): Set<string> {
  return new Set(text?.match(/\w.*\S/g));
}

function countShared(a: Set<string>, b: Set<string>): number {
  return [...a].filter((item) => b.has(item)).length;
}

function pairRenamed(fresh: Set<RunFile>, known: Set<RunFile>): Pair[] {
  const withLines = (files: Set<RunFile>): { file: RunFile; lines: Set<string> }[] =>
    [...files]
      .filter(({ category, text }) => category === 'own' && text !== undefined)
      .slice(0, MAX_RENAME_CANDIDATES)
      .map((file) => ({ file, lines: linesOf(file) }));
  const others = new Set(withLines(known));
  return withLines(fresh).flatMap(({ file, lines }): Pair[] => {
    const alike = [...others].filter(
      (other) => 2 * countShared(lines, other.lines) > Math.max(lines.size, other.lines.size),
    );
    return alike.length === 1 && others.delete(alike[0]) ? [[file, alike[0].file]] : [];
  });
}
