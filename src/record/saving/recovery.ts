import { readdir, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readManifest } from '../../formats/recording/manifest';
import { openRecording } from '../../formats/recording/open-recording';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import { LAUNCHERS } from '../launchers/launchers';
import { distortionWarnings } from '../logging/distortion';
import { isRunningSince } from '../processes/process-list';
import {
  FOLDER_PREFIX,
  checkOutput,
  removeRecordingFolder,
  saveRun,
  type RecordingFolder,
} from './recording-folder';
import { releaseLeftReservation, reserveUnusedPath } from './run-names';

/** This user's recordings whose recorder ended before it had saved them, the oldest first. */
export async function findAbandoned(): Promise<RecordingFolder[]> {
  const names = await readdir(tmpdir()).catch(() => []);
  const folders = [];
  for (const name of names.filter((name) => name.startsWith(FOLDER_PREFIX))) {
    const path = join(tmpdir(), name);
    const manifest = (await isOwnedByUser(path)) ? await readManifest(path) : undefined;
    if (manifest && !(await isStillRecording({ path, manifest }))) {
      folders.push({ path, manifest });
    }
  }
  return folders.sort((a, b) => a.manifest.run.startedAt.localeCompare(b.manifest.run.startedAt));
}

export async function openAbandoned(path: string): Promise<RecordingFolder> {
  const manifest = await readManifest(path);
  if (!manifest) {
    throw new InputError(
      `${path} holds no recording; "heatline recover --list" shows those that do.`,
    );
  }
  const folder = { path, manifest };
  if (await isStillRecording(folder)) {
    throw new InputError(
      `${path} is still being recorded; stop process ${manifest.recorderPid} to save it.`,
    );
  }
  return folder;
}

/** Saves the run and gives its path: `output`, or where it was meant to go if that is free. */
export async function recover(folder: RecordingFolder, output?: string): Promise<string> {
  // Read first, so that a recording which cannot be read takes no name from another.
  const profile = await readAbandoned(folder);
  releaseLeftReservation(folder.manifest.output);
  const target = output === undefined ? reserveUnusedPath(folder.manifest.output) : resolve(output);
  await checkOutput(target);
  const note = 'This run was recovered after its recorder had ended, so it may stop short.';
  await saveRun(
    { ...folder, manifest: { ...folder.manifest, output: target } },
    { ...profile, warnings: [...profile.warnings, ...distortionWarnings(profile), note] },
  );
  return target;
}

export async function discard({ path, manifest }: RecordingFolder): Promise<void> {
  releaseLeftReservation(manifest.output);
  await removeRecordingFolder(path);
}

async function readAbandoned({ path, manifest }: RecordingFolder): Promise<Profile> {
  const launcher = new Map(Object.entries(LAUNCHERS)).get(manifest.run.collector);
  const recovered = await launcher?.recover?.(path, {}, manifest.measures);
  return recovered ?? (await openRecording(path)).read();
}

function isStillRecording({ manifest }: RecordingFolder): Promise<boolean> {
  return isRunningSince(manifest.recorderPid, Date.parse(manifest.run.startedAt));
}

/** The temporary folder may be shared, and a manifest says where a file is to be written. */
async function isOwnedByUser(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  return stats !== undefined && stats.uid === (process.getuid?.() ?? stats.uid);
}
