import { constants, lstatSync, mkdirSync, rmSync, unlinkSync, type Stats } from 'node:fs';
import {
  copyFile,
  lstat,
  readdir,
  readlink,
  realpath,
  stat,
  symlink,
  utimes,
} from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../model/input-error';
import { attempt } from '../record/attempt';
import { ancestorsOf, DEPENDENCIES, isWithin, movedPath, staysWithin } from './paths';

/** Where tools keep what they have built, which is of the working tree's code. */
const CACHES = ['.cache', '.tmp', '.vite', '.vite-temp', '.vitest'];
/** Of a project's own files. More than this is not a project, but a home folder or a disk. */
const MOST_FILES = 200_000;
const MOST_BYTES = 4e9;
const FILES_AT_ONCE = 32;

export interface CopyPlan {
  /** The folders that `target` stands for. A link into one of them will lead into the copy. */
  originals: string[];
  target: string;
  /** The real path of the folder that holds `target`. Nothing outside it is ever written. */
  scratch: string;
  /** Never entered. */
  excluded: string[];
  signal?: AbortSignal;
}

/**
 * Makes real copies, so that what a side writes or loads within the project is its own. A link to a
 * package would not do: Node goes on from its real path. A link that leads out of the project stays
 * one, so every write here asks `makeRoom` first, which never follows a link out of the copy.
 */
export class Copier {
  /** The path, size and time of each of the project's own files, which tell if any was edited. */
  readonly stamps: string[] = [];
  /** The copies of its `package.json` files. */
  readonly manifests: string[] = [];
  private bytes = 0;

  constructor(private readonly plan: CopyPlan) {}

  /** Files and folders of the project, from its real root, without dependencies and repositories. */
  async copyOwn(root: string, paths: string[]): Promise<void> {
    // git still lists the files of a folder that has become a link. The link stands for them.
    const direct = withoutNested(paths).filter((path) => !isBehindLink(root, path));
    await this.inBatches(direct, (path) =>
      this.copy(join(root, path), join(this.plan.target, path)),
    );
  }

  async copyDependencies(from: string, to: string): Promise<void> {
    if (!this.makeRoom(to, 'folder')) {
      return;
    }
    const entries = await readdir(from, { withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile());
    await this.inBatches(files, ({ name }) => clone(join(from, name), join(to, name)));
    for (const entry of entries) {
      const [source, target] = [join(from, entry.name), join(to, entry.name)];
      const isCache = basename(from) === DEPENDENCIES && CACHES.includes(entry.name);
      if (entry.isDirectory() && !isCache) {
        await this.copyDependencies(source, target);
      } else if (entry.isSymbolicLink() && !isCache) {
        await this.link(resolve(from, await readlink(source)), target);
      }
    }
  }

  /** Makes `path` lead to `destination`, or to the copy of that if it is part of the project. */
  async link(destination: string, path: string): Promise<void> {
    const { originals, target } = this.plan;
    const inCopy = (place: string): string | undefined => {
      // The temporary folder can be inside the project.
      const original = [target, ...originals].find((folder) => isWithin(place, folder));
      return original && movedPath(place, original, target);
    };
    // `npm link` leads out of the project and then back into it.
    const real = await realpath(destination).catch(() => destination);
    const isFolder = (await stat(real).catch(() => undefined))?.isDirectory();
    if (this.makeRoom(path, 'file')) {
      // Windows lets everyone make a junction, but not a link.
      await symlink(
        inCopy(destination) ?? inCopy(real) ?? real,
        path,
        isFolder ? 'junction' : 'file',
      );
    }
  }

  /**
   * Removes what is in the way at `path`, and makes its folder. If a link leads that folder out of
   * the copy, it touches nothing and gives false. It is synchronous, so that no link comes between.
   */
  private makeRoom(path: string, kind: 'file' | 'folder'): boolean {
    if (!staysWithin(dirname(path), this.plan.scratch)) {
      return false;
    }
    const present = lstatSync(path, { throwIfNoEntry: false });
    if (present && !present.isDirectory()) {
      unlinkSync(path);
    } else if (present && kind === 'file') {
      rmSync(path, { recursive: true });
    }
    mkdirSync(kind === 'folder' ? path : dirname(path), { recursive: true });
    return true;
  }

  private async copy(from: string, to: string): Promise<void> {
    const name = basename(from);
    const { scratch, excluded } = this.plan;
    const isLeftOut =
      ['.git', DEPENDENCIES].includes(name) || [scratch, ...excluded].includes(from);
    // git also lists a file that was deleted since it was added.
    const stats = isLeftOut ? undefined : await lstat(from).catch(() => undefined);
    if (stats?.isDirectory() && this.makeRoom(to, 'folder')) {
      await this.inBatches(await readdir(from), (it) => this.copy(join(from, it), join(to, it)));
    } else if (stats?.isSymbolicLink()) {
      await this.link(resolve(dirname(from), await readlink(from)), to);
    } else if (stats?.isFile() && !name.endsWith('.heatline') && this.makeRoom(to, 'file')) {
      this.note(from, to, stats);
      await clone(from, to);
      // An incremental build goes by these.
      await utimes(to, stats.atime, stats.mtime);
    }
  }

  private note(from: string, to: string, { size, mtimeMs }: Stats): void {
    this.stamps.push(`${from} ${size} ${mtimeMs}`);
    this.bytes += size;
    if (basename(to) === 'package.json') {
      this.manifests.push(to);
    }
    if (this.stamps.length > MOST_FILES || this.bytes > MOST_BYTES) {
      throw new InputError(
        `${this.plan.originals[0]} has over ${MOST_FILES / 1000},000 files or ${MOST_BYTES / 1e9} GB, which is too much to copy; compare from the project's own folder, and keep large data outside it.`,
      );
    }
  }

  /** Waits for a whole batch even if a part fails, so that nothing is written during the clean-up. */
  private async inBatches<T>(items: T[], handle: (item: T) => Promise<void>): Promise<void> {
    for (let start = 0; start < items.length; start += FILES_AT_ONCE) {
      this.plan.signal?.throwIfAborted();
      const batch = items.slice(start, start + FILES_AT_ONCE).map(handle);
      await Promise.allSettled(batch);
      await Promise.all(batch);
    }
  }
}

/** Two copies of one file must not run at once. */
function withoutNested(paths: string[]): string[] {
  const all = new Set(paths.map((path) => resolve(sep, path)));
  const outermost = [...all].filter((path) => !ancestorsOf(path).some((folder) => all.has(folder)));
  return outermost.map((path) => relative(resolve(sep), path));
}

function isBehindLink(root: string, path: string): boolean {
  const folders = ancestorsOf(join(root, path)).filter((folder) => isWithin(folder, root));
  return folders.some((folder) => attempt(() => lstatSync(folder).isSymbolicLink()));
}

/** Where the file system can, the copy shares its blocks. It replaces nothing, so it follows no link. */
function clone(from: string, to: string): Promise<void> {
  return copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
}
