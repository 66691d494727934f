import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../model/input-error';
import type { Profile } from '../model/profile';
import { ProfileBuilder } from '../model/profile-builder';
import type { Progress } from '../model/progress';
import { combine, type ImportedFile } from './combine-files';
import { NotAProfile } from './format';
import { readFileInto } from './read-file';
import { describeSystemError } from './io/system-error';

interface ListedFile {
  path: string;
  /** Found in a folder, not named by the user. If it cannot be read, the others still open. */
  isOptional: boolean;
}

/** Opens a run, a recording's folder, or any number of profiles and folders of them as one run. */
export async function readProfile(paths: string[], progress: Progress = {}): Promise<Profile> {
  try {
    if (await isRecording(paths)) {
      const { openRecording } = await import('./recording/open-recording');
      return await (await openRecording(paths[0])).read(progress);
    }
    return await readFiles(await listFiles(paths), paths, progress);
  } catch (error) {
    const cause = describeSystemError(error);
    if (cause === undefined) {
      throw error;
    }
    const { path = paths.join(', ') } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${path} (${cause}); check its path and permissions.`);
  }
}

/**
 * Whether the paths name one recording's folder. It loads the recording readers only for a folder.
 */
export async function isRecording(paths: string[]): Promise<boolean> {
  const entry = paths.length === 1 ? await stat(paths[0]).catch(() => undefined) : undefined;
  if (!entry?.isDirectory()) {
    return false;
  }
  const { isRecordingFolder } = await import('./recording/open-recording');
  return isRecordingFolder(paths[0]);
}

async function listFiles(paths: string[]): Promise<ListedFile[]> {
  const files = new Map<string, ListedFile>();
  for (const path of paths) {
    if (!(await stat(path)).isDirectory()) {
      files.set(resolve(path), { path, isOptional: false });
      continue;
    }
    for (const name of (await readdir(path)).sort()) {
      const file = join(path, name);
      const entry = await stat(file).catch(() => undefined);
      if (entry?.isFile() && !name.startsWith('.') && !files.has(resolve(file))) {
        files.set(resolve(file), { path: file, isOptional: true });
      }
    }
  }
  return [...files.values()];
}

async function readFiles(
  files: ListedFile[],
  paths: string[],
  progress: Progress,
): Promise<Profile> {
  const builder = new ProfileBuilder('imported');
  const runs: Profile[] = [];
  const imported: ImportedFile[] = [];
  const failures: string[] = [];
  for (const [index, { path, isOptional }] of files.entries()) {
    const firstThread = builder.threads.length;
    builder.run.intervalMicroseconds = undefined;
    try {
      const run = await readFileInto(builder, path, partOf(progress, index, files.length));
      if (run) {
        runs.push(run);
      } else {
        imported.push({
          path,
          threads: builder.threads.slice(firstThread),
          warnings: builder.takeWarnings(),
          intervalMicroseconds: builder.run.intervalMicroseconds,
        });
      }
    } catch (error) {
      if (!(error instanceof InputError) || (files.length === 1 && !isOptional)) {
        throw error;
      }
      const failure = aboutFile(path, error.message);
      if (!isOptional) {
        throw new InputError(failure);
      }
      builder.threads.length = firstThread;
      builder.takeWarnings();
      if (!(error instanceof NotAProfile)) {
        failures.push(failure);
      }
    }
    if (runs.length > 0 && runs.length + imported.length > 1) {
      throw new InputError(
        'A .heatline run is whole and opens alone; choose one, or compare runs with each other.',
      );
    }
  }
  if (runs.length + imported.length === 0) {
    throw new InputError(
      failures[0] ?? `There is no profile in ${paths.join(', ')}; choose a file or another folder.`,
    );
  }
  const profile = runs[0] ?? combine(imported, builder);
  if (failures.length > 0 && runs.length === 0) {
    profile.run.cutShort = 'damaged';
  }
  profile.warnings.push(...failures.map((failure) => `A file was left out. ${failure}`));
  return profile;
}

function partOf({ signal, onProgress }: Progress, index: number, parts: number): Progress {
  return {
    signal,
    onProgress: (message, fraction) =>
      onProgress?.(message, fraction === undefined ? undefined : (index + fraction) / parts),
  };
}

function aboutFile(path: string, sentence: string): string {
  return sentence.includes(basename(path)) ? sentence : `${path}: ${sentence}`;
}
