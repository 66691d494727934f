import { realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { isSourceFile, readSourceFile } from './disk';
import { ignoresCase, isDependency, segmentsOf, sharedSuffixLength } from './locations';
import { applySourceRoots } from './source-roots';
import { indexWorkspace, type WorkspaceIndex } from './workspace-index';

export interface Workspace {
  workspaceFolders: string[];
  /** Recorded folder → local folder, which may be relative to a workspace folder. */
  sourceRoots?: Record<string, string>;
}

export interface LocalMatch {
  localPath?: string;
  candidates?: string[];
  /** Only the base name matches, so it may be an unrelated file of the same name. */
  doubtful?: boolean;
}

/** Finds the files of a profile on this machine. */
export class LocalFiles {
  private readonly folders: { path: string; realPath: string }[];
  private readonly matches = new Map<string, LocalMatch>();
  private index: WorkspaceIndex | undefined;

  constructor(private readonly workspace: Workspace) {
    this.folders = workspace.workspaceFolders.map((folder) => ({
      path: resolve(folder),
      realPath: realPathOf(resolve(folder)),
    }));
  }

  /** `text` is what the file held during the run, if that is known. */
  find(location: string, text?: string): LocalMatch {
    const key = `${text?.length}:${location}`;
    const match = this.matches.get(key) ?? this.search(location, text);
    this.matches.set(key, match);
    return match;
  }

  /** Where a source root puts it, or else at its own path. */
  findExactly(location: string): string | undefined {
    const { sourceRoots = {}, workspaceFolders } = this.workspace;
    const paths = applySourceRoots(location, sourceRoots, workspaceFolders);
    // Merely looking at a network share would contact a host that the profile chose.
    if (!location.startsWith('\\\\') || this.isInWorkspace(location)) {
      paths.push(location);
    }
    return paths.find(isSourceFile);
  }

  private search(location: string, text: string | undefined): LocalMatch {
    const segments = segmentsOf(location);
    if (segments.length === 0) {
      return {};
    }
    const path = this.findExactly(location);
    if (path !== undefined) {
      return { localPath: this.asInWorkspace(path) };
    }
    // A file that is missing from the workspace was deleted, and its namesakes are other files.
    return this.isInWorkspace(location) ? {} : this.matchBySuffix(location, segments, text);
  }

  private isInWorkspace(location: string): boolean {
    return this.folders.some(
      ({ path, realPath }) => isInside(location, path) || isInside(location, realPath),
    );
  }

  /** Node reports real paths, but the editor knows a file by the folder that the user opened. */
  private asInWorkspace(path: string): string {
    const realPath = realPathOf(path);
    const folder = this.folders.find((folder) => isInside(realPath, folder.realPath));
    return folder ? join(folder.path, realPath.slice(folder.realPath.length)) : path;
  }

  private matchBySuffix(location: string, segments: string[], text?: string): LocalMatch {
    const namesakes = this.namesakesOf(location, segments);
    const scores = namesakes.map((path) =>
      sharedSuffixLength(segments, path.split(sep), ignoresCase(location)),
    );
    const bestScore = scores.reduce((a, b) => Math.max(a, b), 1);
    const best = namesakes.filter(
      (path, index) => scores[index] === bestScore && isSourceFile(path),
    );
    const distinct = [...new Set(best.map((path) => this.asInWorkspace(path)))];
    const paths = text === undefined ? distinct : narrowByText(distinct, text, bestScore === 1);
    if (paths.length !== 1) {
      return paths.length === 0 ? {} : { candidates: paths.sort() };
    }
    const [localPath] = paths;
    const isAtTop = this.folders.some(
      ({ path }) => join(path, ...segments.slice(-1)) === localPath,
    );
    return { localPath, doubtful: segments.length === 1 || (bestScore === 1 && !isAtTop) };
  }

  private namesakesOf(location: string, segments: string[]): string[] {
    this.index ??= indexWorkspace(this.folders.map(({ path }) => path));
    if (!isDependency(location)) {
      const name = segments[segments.length - 1].toLowerCase();
      return this.index.filesByName.get(name) ?? [];
    }
    if (!segments.includes('node_modules')) {
      return [];
    }
    // Try both the full path from the first `node_modules`, as through pnpm's store or a nested
    // install, and the path from the last one, where a flat install has the package.
    const starts = [segments.indexOf('node_modules'), segments.lastIndexOf('node_modules')];
    return this.index.projects
      .flatMap((project) => starts.map((start) => join(project, ...segments.slice(start))))
      .filter(isSourceFile);
  }
}

/**
 * Chooses among files of the same name by the text that ran. Identical files win. If the paths
 * share only their base name, a file must also have at least half of that text's lines.
 */
function narrowByText(paths: string[], text: string, onlyNameAgrees: boolean): string[] {
  if (paths.length === 1 && !onlyNameAgrees) {
    return paths;
  }
  const linesOf = (content = ''): string[] => content.match(/\w.*\S/g) ?? [];
  const lines = linesOf(text);
  const files = paths.map((path) => ({ path, lines: linesOf(readSourceFile(path)) }));
  const joined = lines.join('\n');
  const identical = files.filter((file) => file.lines.join('\n') === joined);
  const similar = files.filter((file) => {
    const present = new Set(file.lines);
    return !onlyNameAgrees || 2 * lines.filter((line) => present.has(line)).length >= lines.length;
  });
  return (identical.length > 0 ? identical : similar).map(({ path }) => path);
}

function isInside(path: string, folder: string): boolean {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  const start = path.slice(0, prefix.length);
  return ignoresCase(folder) ? start.toLowerCase() === prefix.toLowerCase() : start === prefix;
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
