/**
 * Under a watcher, a compiled file runs in several versions, but the disk has the map and the
 * source of the last one only. An older version is therefore shown as it ran.
 */
import { statSync } from 'node:fs';
import type { Profile, Script } from '../../model/profile';
import { scriptStarts } from '../../model/script-starts';
import { loadTextWithMap, type TextWithMap } from '../texts/text-with-map';
import { isSourceFile } from '../paths/disk';
import { locationOfUrl } from '../paths/locations';

/** Sets `isSuperseded` on older versions. It reads file times, so call it as a recording ends. */
export function withSupersededMarked(profile: Profile): Profile {
  const { scripts, run } = profile;
  const locations = scripts.map(({ url, text }) => (text === undefined ? '' : locationOfUrl(url)));
  const named = locations.filter((location) => location !== '');
  if (new Set(named).size === named.length) {
    return profile;
  }
  const starts = scriptStarts(profile);
  const latest = new Map<string, number>();
  locations.forEach((location, index) =>
    latest.set(location, Math.max(latest.get(location) ?? 0, starts[index])),
  );
  const startedAt = Date.parse(run.startedAt ?? '');
  return {
    ...profile,
    scripts: scripts.map((script, index) => {
      const isOlder =
        locations[index] !== '' && starts[index] < (latest.get(locations[index]) ?? 0);
      return isOlder && needsFileWrittenSince(script, startedAt)
        ? { ...script, isSuperseded: true }
        : script;
    }),
  };
}

/**
 * Whether the script's map or source was rewritten after `time`. Two texts of one path do not prove
 * an edit: the same file may have been compiled in two ways, and then its map still fits both.
 */
function needsFileWrittenSince(script: Script, time: number): boolean {
  const needed: string[] = [];
  const context = {
    read: (location: string): undefined => void needed.push(location),
    relocate: (location: string): string => location,
    onProblem: (): void => undefined,
  };
  loadTextWithMap(script, context).map?.readAll();
  return needed.some((path) => isSourceFile(path) && statSync(path).mtimeMs > time);
}

/**
 * Drops the map of a superseded script. If the script was made from one source, its compiled text
 * is shown as an older version of that source.
 */
export function asItRan(loaded: TextWithMap): TextWithMap {
  const { file, map, wasWrapped } = loaded;
  if (!map) {
    return loaded;
  }
  const { location } = map.onlyOriginal() ?? file;
  return { file: { location, url: file.url, text: file.text }, wasWrapped };
}
