import { NONE } from '../../model/profile';
import { newItem, placeIn, type ComparedItem, type ComparedTable } from './compared-table';
import type { FileMatching, MatchedFile } from './match-files';
import type { ComparedRun } from './sides';

/** Its items are numbered as the matched files are. */
export function fileTable(runs: ComparedRun[], { files, versions }: FileMatching): ComparedTable {
  const items: ComparedItem[] = [];
  const names = distinctNames(files);
  runs.forEach(({ side, views: { index } }, run) => {
    versions[run].forEach(({ file }, script) => {
      const item = (items[file.id] ??= {
        ...newItem({ name: names[file.id], ...index.scriptOwner(script) }),
        isOnBothSides: file.isOnBothSides,
      });
      item.places[side] ??= placeIn(side, file, index.fileOf(script), null);
    });
  });
  const groupings = runs.map(({ views: { index } }, run) => ({
    size: files.length,
    ofStack: index.groupStacks((func) => {
      const script = index.profile.functions.script[func];
      return script === NONE ? NONE : versions[run][script].file.id;
    }),
  }));
  return { items, groupings };
}

/** The shortest end of each path that no other file has: `app.js`, `a/index.js`, `b/index.js`. */
function distinctNames(files: MatchedFile[]): string[] {
  const names: string[] = [];
  for (let length = 1, open = files; open.length > 0; length++) {
    const counts = new Map<string, number>();
    for (const { id, segments } of open) {
      names[id] = segments.slice(-length).join('/');
      counts.set(names[id], (counts.get(names[id]) ?? 0) + 1);
    }
    open = open.filter(
      ({ id, segments }) => counts.get(names[id]) !== 1 && segments.length > length,
    );
  }
  return names;
}
