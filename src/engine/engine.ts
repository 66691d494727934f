/** The one way in for the CLI, the server and the library. */
import { basename } from 'node:path';
import { isRecording, readProfile } from '../formats/read-profile';
import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import type { Workspace } from '../sources/paths/local-files';
import { SourceResolver } from '../sources/source-resolver';
import type { Comparison } from './comparison';
import { withOriginalPaths, withOriginalRoot } from './original-paths';
import { Run } from './run';

export type * from '../analysis/compare/comparison-types';
export type * from '../analysis/view-types';
export { SIDES, type Side } from '../analysis/compare/sides';
export { LOOKS } from '../analysis/compare/stopping-rule';
export { InputError } from '../model/input-error';
export { LineTracker, type TrackedLine } from '../sources/edits/line-tracker';
export { deriveSourceRoot } from '../sources/paths/source-roots';
export {
  flatFigure,
  rounded,
  withCost,
  withSelfAndTotal,
  withTotal,
  type FlatRow,
} from './flat-figures';
export type { ExportFormat } from './run';
export type { Comparison, Progress, Run, Workspace };

/** Gives the run as it stands at each call. */
export type RunSource = (progress?: Progress) => Promise<Run>;

async function resolveRun(
  title: string,
  profile: Profile,
  resolver: SourceResolver,
  progress?: Progress,
): Promise<Run> {
  const resolved = withOriginalPaths(await resolver.resolve(profile, progress));
  return new Run(profile.run.title ?? title, profile, resolved);
}

/** For a profile that is in memory already. */
export function runOf(profile: Profile, workspace: Workspace): Promise<Run> {
  return resolveRun('Profile', profile, new SourceResolver(workspace));
}

/** Several paths open as one run. */
export async function openRun(
  paths: string[],
  workspace: Workspace,
  progress?: Progress,
): Promise<Run> {
  if (await isRecording(paths)) {
    return (await followRecording(paths[0], workspace))(progress);
  }
  const profile = await readProfile(paths, progress);
  const resolver = new SourceResolver(withOriginalRoot(workspace, profile));
  return resolveRun(basename(paths[0]), profile, resolver, progress);
}

/** Each look at a recording in progress reads only what is new. */
export async function followRecording(folder: string, workspace: Workspace): Promise<RunSource> {
  const { openRecording } = await import('../formats/recording/open-recording');
  const reader = await openRecording(folder);
  const resolver = new SourceResolver({ ...workspace, live: true });
  return async (progress) =>
    resolveRun('Recording', await reader.read(progress), resolver, progress);
}

export async function compareRuns(base: Run[], head: Run[]): Promise<Comparison> {
  // The statistics take a while to load, which opening one run should not wait for.
  const { Comparison } = await import('./comparison');
  return new Comparison(base, head);
}
