/** Makes a copy of each version to build and to run. Both are made alike, so that neither is favoured. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { SIDES, type Side } from '../engine/engine';
import { InputError } from '../model/input-error';
import type { Progress } from '../model/progress';
import { Copier } from './copier';
import { findChangedLockFile, installPackages } from './dependencies';
import { checkOut, listIgnored, listWorkingFiles } from './git';
import {
  ancestorsOf,
  DEPENDENCIES,
  isInDependencies,
  isWithin,
  movedPath,
  staysWithin,
} from './paths';
import type { Versions } from './versions';

export const SIDE_NAMES: Record<Side, string> = { base: 'baseline', head: 'working tree' };

export interface SideCopy {
  side: Side;
  /** The copy of the working tree's root, or of what stands for it. */
  root: string;
  /** All that is copied is within `folder`, which stands for `original`. */
  folder: string;
  original: string;
}

export interface SideCopies extends Record<Side, SideCopy> {
  /** The same as long as neither version changes. */
  fingerprint: string;
  /** The baseline got the working tree's packages, although this file asks for others. */
  changedLockFile?: string;
}

export interface CopyRequest extends Progress {
  versions: Versions;
  scratch: string;
  /** Absolute paths in the working tree that both sides get, whether or not git knows them. */
  shared: string[];
}

/** Settings that git ignores, without which many programs do not start. */
const SETTINGS_FILE = /^\.env(\..+)?$/;

export async function copySides(request: CopyRequest): Promise<SideCopies> {
  const { versions, scratch, onProgress, signal } = request;
  const { root, cwd, baseline } = versions;
  const other = 'folder' in baseline ? baseline.folder : undefined;
  const baseRoots = other ? [other, root] : [root];
  const above = ancestorsOf(root);
  // A copy has the folders above it too, as far up as any has packages, and one for `../build`.
  const top = above.findLast((folder) => existsSync(join(folder, DEPENDENCIES))) ?? dirname(root);

  const [base, head] = SIDES.map((side) => {
    const folder = join(scratch, side);
    const originals = side === 'base' ? baseRoots : [root];
    const target = movedPath(root, top, folder);
    const excluded = baseRoots.filter((other) => other !== originals[0]);
    const copier = new Copier({ originals, target, scratch, excluded, signal });
    return { copier, copy: { side, root: target, folder, original: top }, sources: originals };
  });

  onProgress?.('Copying the two versions');
  const shared = await sharedPaths(request);
  const settings = 'commit' in baseline ? (await listIgnored(root)).filter(isSettings) : [];
  if ('commit' in baseline) {
    await checkOutBaseline(root, baseline.commit, base, signal);
    const files = await listWorkingFiles(root);
    await head.copier.copyOwn(root, files.filter(isOwnFile));
  } else {
    await base.copier.copyOwn(baseline.folder, ['.']);
    await head.copier.copyOwn(root, ['.']);
  }

  onProgress?.('Copying their packages');
  const manifests = head.copier.manifests.map((path) => relative(head.copy.root, dirname(path)));
  const outward = [cwd, ...ancestorsOf(cwd)].filter((folder) => isWithin(folder, top));
  const folders = [...new Set([...outward.map((at) => relative(root, at)), ...manifests])];
  for (const { copier, copy, sources } of [base, head]) {
    checkReachable([relative(root, cwd), ...shared.map(dirname)], copy, scratch);
    await copier.copyOwn(root, [...shared, ...settings]);
    await installPackages({ copier, target: copy.root, folders, sources });
  }

  const stamps = [JSON.stringify(baseline), ...base.copier.stamps, ...head.copier.stamps].sort();
  const hasOwnPackages = other !== undefined && existsSync(join(other, DEPENDENCIES));
  const roots = [base.copy.root, head.copy.root];
  return {
    base: base.copy,
    head: head.copy,
    fingerprint: createHash('sha256').update(stamps.join('\n')).digest('hex'),
    changedLockFile: hasOwnPackages ? undefined : await findChangedLockFile(roots, folders),
  };
}

function isOwnFile(path: string): boolean {
  return !isInDependencies(path);
}

/** From the root. */
async function sharedPaths({ versions, shared }: CopyRequest): Promise<string[]> {
  const { root } = versions;
  const paths: string[] = [];
  for (const path of shared) {
    const real = existsSync(path) && join(await realpath(dirname(path)), basename(path));
    if (!real || !isWithin(real, root) || real === root) {
      throw new InputError(`${path} cannot be shared; give a file or a folder inside ${root}.`);
    }
    paths.push(relative(root, real));
  }
  return paths;
}

function isSettings(path: string): boolean {
  return !path.endsWith('/') && SETTINGS_FILE.test(basename(path));
}

/** The baseline can have a link where the working tree has a folder. */
function checkReachable(folders: string[], { side, root }: SideCopy, scratch: string): void {
  const outside = folders.find((folder) => !staysWithin(join(root, folder), scratch));
  if (outside !== undefined) {
    throw new InputError(
      `In the ${SIDE_NAMES[side]}, ${outside} is no folder of the project, so nothing can be run or shared there; choose another baseline.`,
    );
  }
}

async function checkOutBaseline(
  root: string,
  commit: string,
  { copier, copy }: { copier: Copier; copy: SideCopy },
  signal?: AbortSignal,
): Promise<void> {
  const links = await checkOut(root, commit, copy.root, signal).catch((error: unknown) => {
    throw error instanceof InputError
      ? new InputError(`The baseline cannot be checked out (${error.message}); fetch it first.`)
      : error;
  });
  // A committed link means what it would in the working tree. Windows may have made it a file.
  for (const link of links) {
    if ((await lstat(link)).isSymbolicLink()) {
      const original = movedPath(link, copy.root, root);
      await copier.link(resolve(dirname(original), await readlink(link)), link);
    }
  }
}
