import type { MeasureName } from '../../catalog/measures';
import { InputError } from '../../model/input-error';
import { JournalFolderReader } from './journal-folder-reader';
import { readManifest } from './manifest';
import { oneReadAtATime } from './one-read-at-a-time';
import { PreciseFolderReader } from './precise-folder-reader';
import type { RecordingReader } from './recording-reader';

/** The collectors whose folders can be read while the program runs. */
const READERS = new Map<string, (folder: string, measures: MeasureName[]) => RecordingReader>([
  ['inspector', (folder, measures) => oneReadAtATime(new JournalFolderReader(folder, measures))],
  ['precise', (folder, measures) => oneReadAtATime(new PreciseFolderReader(folder, measures))],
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
  const reader = READERS.get(collector)?.(folder, manifest.measures);
  if (!reader) {
    throw new InputError(
      `A ${collector} recording can be read only once it is saved as a run.`,
      'not-live',
    );
  }
  return {
    async read(progress) {
      const profile = await reader.read(progress);
      return { ...profile, run: { ...manifest.run, ...profile.run } };
    },
  };
}
