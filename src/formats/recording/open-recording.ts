import { InputError } from '../../model/input-error';
import { logFolderReader } from '../v8-log/log-folder-reader';
import { JournalFolderReader } from './journal-folder-reader';
import { readManifest } from './manifest';
import { oneReadAtATime } from './one-read-at-a-time';
import type { RecordingReader } from './recording-reader';

/** The collectors whose folders can be read while the program runs. */
const READERS = new Map<string, (folder: string) => RecordingReader>([
  ['inspector', (folder) => oneReadAtATime(new JournalFolderReader(folder))],
  ['precise', logFolderReader],
]);

export async function isRecordingFolder(path: string): Promise<boolean> {
  return (await readManifest(path)) !== undefined;
}

export async function openRecording(folder: string): Promise<RecordingReader> {
  const manifest = await readManifest(folder);
  if (!manifest) {
    throw new InputError(`${folder} holds no recording; if it has ended, open its run instead.`);
  }
  const { collector } = manifest.run;
  const reader = READERS.get(collector)?.(folder);
  if (!reader) {
    throw new InputError(`A ${collector} recording can be read only once it is saved as a run.`);
  }
  return {
    async read(progress) {
      const profile = await reader.read(progress);
      return { ...profile, run: { ...manifest.run, ...profile.run } };
    },
  };
}
