import { readdirSync, type Dirent } from 'node:fs';
import { join, sep } from 'node:path';

/** The walk goes level by level and stops here, in case the "workspace" is a whole disk. */
const MOST_ENTRIES = 200_000;

export interface WorkspaceIndex {
  /** Paths by base name in lower case. Dependencies and hidden folders are left out. */
  filesByName: Map<string, string[]>;
  /** The folders that have a `node_modules`. */
  projects: string[];
}

export function indexWorkspace(workspaceFolders: string[]): WorkspaceIndex {
  const index: WorkspaceIndex = { filesByName: new Map(), projects: [] };
  // A set is iterated in order of insertion, and nested workspace folders count once.
  const folders = new Set(workspaceFolders);
  let entriesLeft = MOST_ENTRIES;
  for (const folder of folders) {
    // Joining each entry's path anew would take as long as listing it.
    const prefix = join(folder, sep);
    for (const entry of entriesOf(folder)) {
      if (entriesLeft-- === 0) {
        return index;
      }
      if (entry.name === 'node_modules') {
        index.projects.push(folder);
      } else if (!entry.isDirectory()) {
        const name = entry.name.toLowerCase();
        const namesakes = index.filesByName.get(name) ?? [];
        namesakes.push(prefix + entry.name);
        index.filesByName.set(name, namesakes);
      } else if (!entry.name.startsWith('.')) {
        folders.add(prefix + entry.name);
      }
    }
  }
  return index;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
