/** A run that was recorded in a copy of a project is shown as a run of the project itself. */
import type { Profile } from '../model/profile';
import type { Workspace } from '../sources/paths/local-files';

/** Leads from the copy, which is gone by now, to the files that it was made from. */
export function withOriginalRoot(workspace: Workspace, { run: { copy } }: Profile): Workspace {
  return copy
    ? { ...workspace, sourceRoots: { ...workspace.sourceRoots, [copy.folder]: copy.original } }
    : workspace;
}

export function withOriginalPaths(resolved: Profile): Profile {
  const { run, scripts } = resolved;
  if (!run.copy) {
    return resolved;
  }
  const { folder } = run.copy;
  // A disk's root ends in its separator, which the rest of each path has too.
  const original = run.copy.original.replace(/[\\/]$/, '');
  const moved = (text: string): string => text.replaceAll(folder, () => original);
  return {
    ...resolved,
    run: {
      ...run,
      copy: undefined,
      cwd: run.cwd && moved(run.cwd),
      command: run.command?.map(moved),
    },
    scripts: scripts.map((script) => ({ ...script, file: script.file && moved(script.file) })),
  };
}
