/** A source root says where a folder of the machine that ran the program is on this one. */
import { dirname, join, resolve } from 'node:path';
import {
  ignoresCase,
  locationOfUrl,
  plainLocation,
  segmentsOf,
  sharedSuffixLength,
} from './locations';

export interface SourceRoot {
  recorded: string;
  local: string;
}

/**
 * The root that makes a script's `file` lead to the path that the user chose, and its neighbours
 * to that path's neighbours: `/app/src/a.js` and `/repo/api/src/a.js` give `/app` → `/repo/api`.
 */
export function deriveSourceRoot(recordedFile: string, chosenPath: string): SourceRoot {
  const segments = segmentsOf(recordedFile);
  const shared = sharedSuffixLength(segments, segmentsOf(chosenPath), ignoresCase(recordedFile));
  const root = { recorded: plainLocation(recordedFile), local: chosenPath };
  // Keep at least one segment, or the root would match every path. So `a.js` maps only itself.
  for (let left = Math.min(shared, segments.length - 1); left > 0; left--) {
    root.recorded = root.recorded.replace(/[\\/]+[^\\/]*$/, '');
    root.local = dirname(root.local);
  }
  return root;
}

/** Where the roots put a location, by the longest root first. */
export function applySourceRoots(
  location: string,
  sourceRoots: Record<string, string>,
  workspaceFolders: string[],
): string[] {
  const split = (path: string): string[] => path.split(/[\\/]+/).filter((part) => part !== '.');
  const parts = split(plainLocation(location));
  const bases = workspaceFolders.length > 0 ? workspaceFolders : ['.'];
  return Object.entries(sourceRoots)
    .map(([recorded, local]) => ({
      prefix: split(locationOfUrl(recorded).replace(/[\\/]+$/, '')),
      local,
    }))
    .filter(({ prefix }) => {
      const start = parts.slice(0, prefix.length);
      return sharedSuffixLength(start, prefix, ignoresCase(location)) === prefix.length;
    })
    .sort((a, b) => b.prefix.length - a.prefix.length)
    .flatMap(({ prefix, local }) =>
      bases.map((base) => join(resolve(base, local), ...parts.slice(prefix.length))),
    );
}
