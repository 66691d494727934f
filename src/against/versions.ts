/** Finds the two versions that are to be compared. */
import { realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { InputError } from '../model/input-error';
import { findCommit, findRoot } from './git';

export interface Versions {
  /** The working tree. */
  root: string;
  /** Where in it the command runs. */
  cwd: string;
  /** A folder stands for `root`. */
  baseline: { commit: string } | { folder: string };
  /** Such as `main (1a2b3c4)`. */
  baselineName: string;
}

const SHORT_HASH = 7;

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** A name that is both a branch and a folder, such as `docs`, is the branch; `./docs` is the folder. */
export async function findVersions(against: string, workingFolder: string): Promise<Versions> {
  const cwd = realpathSync.native(workingFolder);
  const root = await findRoot(cwd).catch((error: Error) => error);
  const commit = typeof root === 'string' ? await findCommit(root, against) : undefined;
  if (typeof root === 'string' && commit) {
    const hash = commit.slice(0, SHORT_HASH);
    const baselineName = commit.startsWith(against) ? hash : `${against} (${hash})`;
    return { root, cwd, baseline: { commit }, baselineName };
  }
  if (against !== '' && isFolder(resolve(cwd, against))) {
    const folder = realpathSync.native(resolve(cwd, against));
    if (folder === cwd) {
      throw new InputError(`${against} is the current folder; give the folder of another version.`);
    }
    const roots = await correspondingRoots(folder, cwd, typeof root === 'string' ? root : cwd);
    return { ...roots, cwd, baselineName: basename(folder) };
  }
  throw new InputError(
    typeof root === 'string'
      ? `"${against}" is neither a commit of this repository nor a folder; check its spelling, or fetch it first.`
      : `"${against}" is no folder, and no commit can be read here (${root.message}); compare from inside a repository, or give the folder of another version.`,
  );
}

/** From `repo/api`, both `../../old` and `../../old/api` mean that `old` stands for `repo`. */
async function correspondingRoots(
  folder: string,
  cwd: string,
  root: string,
): Promise<Pick<Versions, 'root' | 'baseline'>> {
  const way = relative(root, cwd);
  const otherRoot = await findRoot(folder).catch(() => folder);
  if (otherRoot !== root && join(otherRoot, way) === folder) {
    return { root, baseline: { folder: otherRoot } };
  }
  const isWholeCheckout = folder !== root && isFolder(join(folder, way));
  return { root: isWholeCheckout ? root : cwd, baseline: { folder } };
}
