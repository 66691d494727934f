import { readdir, readFile } from 'node:fs/promises';
import { join, win32 } from 'node:path';
import { NONE, type ScriptIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { PATHS_EXTENSION, WARNING_EXTENSION } from './vtune-settings';

/** What the addon and its preload wrote down, in all threads. */
interface AddonRecords {
  paths: Set<string>;
  warnings: string[];
}

export async function readAddonRecords(folder: string): Promise<AddonRecords> {
  const records: AddonRecords = { paths: new Set(), warnings: [] };
  for (const name of await readdir(folder)) {
    if (name.endsWith(WARNING_EXTENSION)) {
      records.warnings.push(await readFile(join(folder, name), 'utf8'));
    } else if (name.endsWith(PATHS_EXTENSION)) {
      const paths = (await readFile(join(folder, name), 'utf8')).split('\0').slice(0, -1);
      paths.forEach((path) => records.paths.add(path));
    }
  }
  if (records.paths.size === 0 && records.warnings.length === 0) {
    records.warnings.push(
      'No Node process loaded the addon, so JavaScript has no names or lines; check that the command starts Node.',
    );
  }
  return records;
}

/**
 * Finds the script that a report means by a path or a base name. It never guesses: a name that
 * several scripts have, like that of a C++ file, gives `NONE`.
 */
export function scriptFinder(
  paths: Set<string>,
  scriptAt: (path: string) => ScriptIndex,
  builder: ProfileBuilder,
): (file: string) => ScriptIndex {
  const pathsByBaseName = new Map<string, string[]>();
  for (const path of paths) {
    const name = win32.basename(path);
    pathsByBaseName.set(name, [...(pathsByBaseName.get(name) ?? []), path]);
  }
  return (file) => {
    const matches = paths.has(file) ? [file] : (pathsByBaseName.get(file) ?? []);
    if (matches.length > 1) {
      builder.warn(
        `VTune did not say which of ${matches.length} files named ${file} it meant, so their lines are left out.`,
      );
    }
    return matches.length === 1 ? scriptAt(matches[0]) : NONE;
  };
}
