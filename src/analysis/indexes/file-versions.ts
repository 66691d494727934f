/** One path can run in several versions, under a watcher or a hot reload. Each is a script. */
import type { ScriptIndex } from '../../model/profile';
import { scriptStarts } from '../../model/script-starts';
import type { ProfileIndex } from './profile-index';
import type { FileVersion } from '../view-types';

export interface Version {
  version: FileVersion;
  /** All versions of the file, this one included, from the oldest. */
  siblings: ScriptIndex[];
}

/** Scripts that share a mere name, such as `evalmachine.<anonymous>`, are not versions of a file. */
const ABSOLUTE_PATH = /^([a-z]:)?[\\/]/i;

/** Holds only the scripts whose file has several versions. */
export function findVersions(index: ProfileIndex): Map<ScriptIndex, Version> {
  const byFile = new Map<string, ScriptIndex[]>();
  index.profile.scripts.forEach(({ text }, script) => {
    const file = index.fileOf(script);
    if (text !== undefined && ABSOLUTE_PATH.test(file)) {
      const scripts = byFile.get(file) ?? [];
      scripts.push(script);
      byFile.set(file, scripts);
    }
  });
  const files = [...byFile.values()].filter((scripts) => scripts.length > 1);
  const since = files.length > 0 ? scriptStarts(index.profile) : [];
  const versions = new Map<ScriptIndex, Version>();
  for (const scripts of files) {
    const siblings = scripts.toSorted((a, b) => since[a] - since[b]);
    siblings.forEach((script, position) => {
      const version = { number: position + 1, count: siblings.length, sinceMs: since[script] };
      versions.set(script, { version, siblings });
    });
  }
  return versions;
}
