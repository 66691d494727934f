import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Profile } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import type { Progress } from '../../model/progress';
import { FAILURE_SUFFIX, JOURNAL_SUFFIX } from './journal';
import { JournalReader } from './journal-reader';
import type { RecordingReader } from './recording-reader';

/** Joins the journals of all processes in one profile. */
export class JournalFolderReader implements RecordingReader {
  private readonly builder = new ProfileBuilder();
  private readonly journals = new Map<string, JournalReader>();

  constructor(private readonly folder: string) {
    this.builder.declareKnowledge({ positions: 'line-totals' });
  }

  /** The processes whose journals had not ended at the last read. */
  get unfinishedPids(): number[] {
    return [...this.journals.values()].flatMap(({ process, hasEnded }) =>
      process && !hasEnded ? process.pid : [],
    );
  }

  async read({ onProgress, signal }: Progress = {}): Promise<Profile> {
    const files = await readdir(this.folder);
    const journals = files.filter((file) => file.endsWith(JOURNAL_SUFFIX)).sort();
    for (const [index, file] of journals.entries()) {
      onProgress?.('Reading the recording', index / journals.length);
      const journal =
        this.journals.get(file) ?? new JournalReader(join(this.folder, file), this.builder);
      this.journals.set(file, journal);
      if (!journal.hasEnded) {
        await journal.readNewEntries(signal);
      }
    }
    for (const marker of files.filter((file) => file.endsWith(FAILURE_SUFFIX))) {
      this.builder.warn(explainFailure(marker));
    }
    return this.builder.build();
  }
}

function explainFailure(marker: string): string {
  const code = marker.split('.').at(-2);
  const cause =
    code === 'ENOSPC' || code === 'EDQUOT'
      ? 'The disk of the temporary folder became full'
      : `The recording could not be written (${code})`;
  return `${cause}, so the run ends before the program did; free some space, or set TMPDIR (TEMP on Windows) to another folder.`;
}
