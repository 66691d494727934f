import { NONE } from '../../model/profile';
import { newItem, placeIn, type ComparedItem, type ComparedTable } from './compared-table';
import type { FileMatching } from './match-files';
import type { ComparedRun } from './sides';

/** Its items are numbered as the matched files are. */
export function fileTable(runs: ComparedRun[], { files, versions }: FileMatching): ComparedTable {
  const items: ComparedItem[] = [];
  runs.forEach(({ side, views: { index } }, run) => {
    versions[run].forEach(({ file }, script) => {
      const name = file.segments.at(-1) ?? file.path;
      const item = (items[file.id] ??= newItem({ name, ...index.scriptOrigin(script) }));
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
