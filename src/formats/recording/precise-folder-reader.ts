import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { heapMeasureOf, type MeasureName } from '../../catalog/measures';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import type { Progress } from '../../model/progress';
import {
  explainFallbacks,
  FALLBACK_SUFFIX,
  parseFallbackNote,
} from '../v8-log/folder/fallback-note';
import { LogFolderReader, type FolderState } from '../v8-log/folder/log-folder-reader';
import type { ThreadMark } from '../v8-log/folder/thread-mark';
import { damageWarnings } from '../v8-log/log-reader';
import { JOURNAL_SUFFIX } from './journal';
import { JournalFolderReader } from './journal-folder-reader';
import { LoggedHeaps } from './memory/logged-heaps';
import type { ThreadHeap } from './memory/thread-heap';
import type { RecordingReader } from './recording-reader';

export const DISK_FULL_WARNING =
  'The disk of the temporary folder became full, or a file there too large, so the run is cut short or has gaps; free some space, or set TMPDIR to another folder.';

/** Joins V8's logs with the journals of the processes that fell back on the inspector. */
export class PreciseFolderReader implements RecordingReader {
  private readonly builder = new ProfileBuilder('recorded');
  private readonly logs: LogFolderReader;
  private readonly journals: JournalFolderReader;
  /** In a memory run, whose samples are all in the journals. */
  private readonly heaps: LoggedHeaps | undefined;

  constructor(
    private readonly folder: string,
    measures: MeasureName[],
  ) {
    this.journals = new JournalFolderReader(folder, measures, this.builder);
    const heapMeasure = heapMeasureOf(measures);
    const heapOf = ({ pid, thread = 0 }: ThreadMark): ThreadHeap | undefined =>
      this.journals.heapOf(pid, thread);
    this.heaps =
      heapMeasure && new LoggedHeaps(this.builder, heapOf, heapMeasure === 'allocations');
    this.logs = new LogFolderReader(folder, this.builder, this.heaps?.listenTo.bind(this.heaps));
  }

  get hasLockedLogs(): boolean {
    return this.logs.hasLockedLogs;
  }

  async read(progress?: Progress): Promise<Profile> {
    const state = await this.look(false);
    await this.catchUp(state, progress);
    if (this.hasLockedLogs) {
      throw new InputError(
        "Windows locks V8's log while Node.js runs, so heat comes when the program has ended.",
        'not-live',
      );
    }
    return this.build(state);
  }

  /** Reads what the logs have so far, so that the next `read` has less to do. */
  async readAhead(): Promise<void> {
    await this.logs.readAhead(await this.look(false));
  }

  /** The last read. `endedAt` is when the program ended, in milliseconds since 1970, if known. */
  async readToEnd(progress: Progress, endedAt?: number): Promise<Profile> {
    const state = await this.look(true);
    await this.catchUp(state, progress);
    if (endedAt !== undefined) {
      this.logs.endAt(endedAt);
    }
    if (this.builder.threads.length === 0 && state.fallbacks.length === 0) {
      this.logs.addUnsampledThread();
    }
    if (this.logs.wasCutShort) {
      this.builder.warnOfLoss(DISK_FULL_WARNING);
    }
    for (const note of state.fallbacks.filter(({ pid }) => !hasJournal(state.files, pid))) {
      this.builder.warnOfLoss(
        `${note.since === undefined ? 'All' : 'The rest'} of ${note.process} is missing from this run, because ${note.obstacle}, and the inspector could not record it either.`,
      );
    }
    return this.build(state);
  }

  private async look(isOver: boolean): Promise<FolderState> {
    const files = await readdir(this.folder);
    const fallbacks = [];
    for (const file of files.filter((name) => name.endsWith(FALLBACK_SUFFIX))) {
      fallbacks.push(parseFallbackNote(await readFile(join(this.folder, file), 'utf8')));
    }
    return { files, isOver, fallbacks: fallbacks.filter((note) => note !== undefined) };
  }

  private async catchUp(state: FolderState, progress?: Progress): Promise<void> {
    // A log is let go once it has ended, so the readings that need its scripts are read before it.
    const readers = [
      () => this.logs.catchUp(state, progress),
      () => this.journals.catchUp(progress),
    ];
    for (const read of this.heaps ? readers.reverse() : readers) {
      await read();
    }
    this.heaps?.match();
    this.journals.publishHeaps();
  }

  private build({ files, fallbacks }: FolderState): Profile {
    const { threads } = this.builder;
    const logged = threads.filter(({ knows }) => knows.positions === 'every-frame');
    // Claim to know the deoptimisations only if every thread logged them: an empty list reads as
    // none.
    const watchedAll =
      !this.heaps && logged.length === threads.length && this.logs.watchedAllDeopts;
    const deopts = this.builder.deopts.length > 0 || watchedAll;
    threads.forEach((thread) => (thread.knows = { ...thread.knows, deopts }));
    const profile = this.builder.build();
    const { run } = profile;
    const recorded = fallbacks.filter(({ pid }) => hasJournal(files, pid));
    if (recorded.length > 0) {
      run.fallbackReason = explainFallbacks(recorded);
    }
    const hasJournals = files.some((file) => file.endsWith(JOURNAL_SUFFIX));
    if (hasJournals && logged.length === 0 && !this.heaps?.hasAny) {
      run.collector = 'inspector';
    }
    // These change from read to read, so they are not kept in the builder.
    const passing = [
      ...damageWarnings("V8's log", this.logs.damagedRecords),
      ...this.journals.passingWarnings,
    ];
    return { ...profile, warnings: [...profile.warnings, ...passing] };
  }
}

function hasJournal(files: string[], pid: number): boolean {
  return files.some((file) => file.endsWith(`-${pid}${JOURNAL_SUFFIX}`));
}
