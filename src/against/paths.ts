import { lstatSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';

export const DEPENDENCIES = 'node_modules';

/** A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** What `path`, which is within `from`, would be within `to`. */
export function movedPath(path: string, from: string, to: string): string {
  return join(to, relative(from, path));
}

/** Whether a path, which need not exist yet, is still within a real folder once links are followed. */
export function staysWithin(path: string, folder: string): boolean {
  try {
    const nearest = [path, ...ancestorsOf(path)].find((it) =>
      lstatSync(it, { throwIfNoEntry: false }),
    );
    return nearest !== undefined && isWithin(realpathSync.native(nearest), folder);
  } catch {
    // A link that leads nowhere, or a file in the place of a folder.
    return false;
  }
}

export function isInDependencies(path: string): boolean {
  return path.split(/[\\/]/).includes(DEPENDENCIES);
}

/** The nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parent = join(folder, '..');
  return parent === folder ? [] : [parent, ...ancestorsOf(parent)];
}
