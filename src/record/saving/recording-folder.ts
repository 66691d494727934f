import { access, constants, mkdir, mkdtemp, open, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readManifest, writeManifest, type Manifest } from '../../formats/recording/manifest';
import { writeRun } from '../../formats/run-file/write-run';
import { describeSystemError } from '../../formats/io/system-error';
import { WriteError } from '../../formats/io/write-atomically';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import { captureSources } from '../../sources/capture/capture-sources';

/** Recordings are kept in the temporary folder, each in a private folder with this prefix. */
export const FOLDER_PREFIX = 'heatline-recording-';

export interface RecordingFolder {
  path: string;
  manifest: Manifest;
}

/** Also checks the output, so that no one learns after an hour that it cannot be written. */
export async function createRecordingFolder(
  output: string,
  measures: Manifest['measures'],
  run: Omit<Manifest['run'], 'startedAt'>,
): Promise<RecordingFolder> {
  await checkOutput(output);
  const manifest: Manifest = {
    version: 1,
    recorderPid: process.pid,
    output,
    measures,
    run: { ...run, startedAt: new Date().toISOString() },
  };
  let path: string | undefined;
  try {
    path = await mkdtemp(join(tmpdir(), FOLDER_PREFIX));
    await writeManifest(path, manifest);
    return { path, manifest };
  } catch (error) {
    if (path) {
      await removeRecordingFolder(path);
    }
    throw new InputError(
      `Nothing can be recorded in ${tmpdir()} (${causeOf(error)}); free some space there, or set TMPDIR (TEMP on Windows) to another folder.`,
    );
  }
}

export async function checkOutput(output: string): Promise<void> {
  if ((await stat(output).catch(() => undefined))?.isDirectory()) {
    throw new InputError(`${output} is a folder; give the name of a file for the run.`);
  }
  try {
    await mkdir(dirname(output), { recursive: true });
    await access(dirname(output), constants.W_OK);
  } catch (error) {
    throw new InputError(
      `The run cannot be saved in ${dirname(output)} (${causeOf(error)}); choose another folder.`,
    );
  }
}

/** Says so if something has cleared the temporary folder, and the recording with it. */
export async function explainLostFolder(path: string): Promise<string | undefined> {
  return (await readManifest(path))
    ? undefined
    : `The recording was lost, because its folder ${path} was removed while the program ran; set TMPDIR (TEMP on Windows) to a folder that nothing clears.`;
}

/** Turns a recording into a run. The folder is removed only once the run is safe. */
export async function saveRun(
  { path, manifest }: RecordingFolder,
  profile: Profile,
  { keepsFolder = false }: { keepsFolder?: boolean } = {},
): Promise<void> {
  const run = await captureSources({ ...profile, run: { ...manifest.run, ...profile.run } });
  try {
    await writeRun(run, manifest.output);
  } catch (error) {
    if (!(error instanceof WriteError)) {
      throw error;
    }
    throw new InputError(
      `Cannot write ${manifest.output} (${error.reason}), but the recording is kept; save it with: heatline recover "${path}" -o FILE`,
      error.code,
    );
  }
  if (!keepsFolder) {
    await removeRecordingFolder(path);
  }
}

export async function removeRecordingFolder(path: string): Promise<void> {
  await emptyLogs(path);
  // On Windows a process that the program left running can hold a file. That costs no run.
  const options = { recursive: true, force: true, maxRetries: 2 };
  await rm(path, options).catch(() => undefined);
}

/** Each child inherits V8's open log, so a daemon would keep it on the disk after its removal. */
async function emptyLogs(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const logs = entries.filter((entry) => entry.isFile() && entry.name.endsWith('.log'));
  await Promise.allSettled(logs.map(({ name }) => emptyFile(join(folder, name))));
}

/** Another user may have been let into the folder, and must not lead this to a file elsewhere. */
async function emptyFile(path: string): Promise<void> {
  const file = await open(path, constants.O_WRONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    if ((await file.stat()).nlink === 1) {
      await file.truncate();
    }
  } finally {
    await file.close();
  }
}

function causeOf(error: unknown): string {
  return describeSystemError(error) ?? String(error);
}
