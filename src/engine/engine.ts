/** The one way in for the CLI, the server and the library. */
import { basename } from 'node:path';
import { isRecording, readProfile } from '../formats/read-profile';
import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import type { Workspace } from '../sources/paths/local-files';
import { SourceResolver } from '../sources/source-resolver';
import type { Comparison } from './comparison';
import { Run } from './run';

export type * from '../analysis/comparison-types';
export type * from '../analysis/view-types';
export { InputError } from '../model/input-error';
export { LineTracker, type TrackedLine } from '../sources/line-tracker';
export { deriveSourceRoot } from '../sources/source-roots';
export { flatFigure, rounded, withSelfAndTotal, withTotal, type FlatRow } from './flat-figures';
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
  return new Run(profile.run.title ?? title, profile, await resolver.resolve(profile, progress));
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
  return resolveRun(basename(paths[0]), profile, new SourceResolver(workspace), progress);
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
