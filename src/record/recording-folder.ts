import { access, constants, mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { writeManifest, type Manifest } from '../formats/recording/manifest';
import { writeRun } from '../formats/run-file/write-run';
import { describeSystemError } from '../formats/system-error';
import { InputError } from '../model/input-error';
import type { Profile } from '../model/profile';
import { captureSources } from '../sources/capture-sources';

/** Recordings are kept in the temporary folder, each in a private folder with this prefix. */
export const FOLDER_PREFIX = 'heatline-recording-';

export interface RecordingFolder {
  path: string;
  manifest: Manifest;
}

/** Also checks the output, so that no one learns after an hour that it cannot be written. */
export async function createRecordingFolder(
  output: string,
  run: Omit<Manifest['run'], 'startedAt'>,
): Promise<RecordingFolder> {
  await checkOutput(output);
  const manifest: Manifest = {
    version: 1,
    recorderPid: process.pid,
    output,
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

/** Turns a recording into a run. The folder is removed only once the run is safe. */
export async function saveRun(
  { path, manifest }: RecordingFolder,
  profile: Profile,
): Promise<void> {
  const run = await captureSources({ ...profile, run: { ...manifest.run, ...profile.run } });
  try {
    await writeRun(run, manifest.output);
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    const cause = error.message.replace(/;[^;]*$/, '');
    throw new InputError(
      `${cause}, but the recording is kept; save it with: heatline recover "${path}" -o FILE`,
    );
  }
  await removeRecordingFolder(path);
}

/** A file that goes with the folder, but that a program can still create once the folder is gone. */
export function fileBeside(folder: string): string {
  return `${folder}.txt`;
}

export async function removeRecordingFolder(path: string): Promise<void> {
  // On Windows a process that the program left running can hold a file. That costs no run.
  const options = { recursive: true, force: true, maxRetries: 2 };
  await Promise.allSettled([rm(path, options), rm(fileBeside(resolve(path)), options)]);
}

function causeOf(error: unknown): string {
  return describeSystemError(error) ?? String(error);
}
