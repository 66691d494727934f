import { open, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import type { TickListener } from '../ticks/tick';
import type { CodeTracker } from '../code/code-tracker';
import type { Thread } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { Progress } from '../../../model/progress';
import { describeNode } from './describe-launch';
import { isNoteOn, type FallbackNote } from './fallback-note';
import { LogFile } from './log-file';
import { recordedLogs, type RecordedLog } from './log-name';
import { LOG_KNOWLEDGE, type LogReader } from '../log-reader';
import { NativeSymbols } from '../native/native-symbols';
import type { ThreadMark } from './thread-mark';

/** A smaller log is read in a tenth of a second, so it can wait until the program has ended. */
const WORTH_READING_AHEAD_BYTES = 4 << 20;
/** What a log says of its code is kept until the log ends, and takes several times its size. */
const MOST_READ_AHEAD = 4;

/** What is known of a recording's folder at one time. */
export interface FolderState {
  files: string[];
  fallbacks: FallbackNote[];
  /** The program has ended, so no log is read again. */
  isOver: boolean;
}

/** Follows the logs that the precise collector has V8 write into `folder`, one for each thread. */
export class LogFolderReader {
  /** Whether the disk refused the rest of a log. */
  wasCutShort = false;
  /** Whether every process so far has logged its deoptimisations. */
  watchedAllDeopts = true;
  /** Whether the last `catchUp` could not open a log: Windows locks one that is in use. */
  hasLockedLogs = false;
  private readonly symbols = new NativeSymbols();
  /** These three are by file name. A finished log is let go, since a run can have thousands. */
  private readonly following = new Map<string, LogFile>();
  private readonly finished = new Set<string>();
  private readonly marks = new Map<string, ThreadMark>();
  private readonly startersLogs = new Set<string>();
  private damagedInFinished = 0;
  private lastHeard: LogReader | undefined;
  /** The first of the program's threads that had no sample. */
  private unsampled: { info: Thread; code: CodeTracker } | undefined;

  constructor(
    private readonly folder: string,
    private readonly builder: ProfileBuilder,
    /** For a run that does not measure time: gives what takes the ticks of a log. */
    private readonly listenTo?: (log: CodeTracker, symbols: NativeSymbols) => TickListener,
  ) {}

  get damagedRecords(): number {
    return [...this.following.values()].reduce(
      (sum, { reader }) => sum + reader.splitter.damagedRecords,
      this.damagedInFinished,
    );
  }

  /** Adds what is new in every log to the builder. */
  async catchUp(state: FolderState, { onProgress, signal }: Progress = {}): Promise<void> {
    const logs = this.unfinishedLogs(state);
    this.hasLockedLogs = false;
    for (const [index, log] of logs.entries()) {
      onProgress?.('Reading the V8 log', index / logs.length);
      if (this.startersLogs.has(log.mainFile)) {
        this.finished.add(log.file);
        continue;
      }
      const file = await this.readMore(log, state, signal);
      if (!file) {
        this.hasLockedLogs = true;
        continue;
      }
      if (file.reader.log.isStarter) {
        this.startersLogs.add(log.file);
      } else if (!file.reader.log.onlyStartsTests) {
        await this.publish(log, file.reader);
      }
      if (state.isOver || file.reader.hasEnded || file.reader.log.isStarter) {
        this.finish(log, file);
      }
    }
  }

  /** Does part of the next `catchUp` now, while the program runs. */
  async readAhead(state: FolderState): Promise<void> {
    for (const log of this.unfinishedLogs(state)) {
      if (this.following.has(log.file) || (await this.isWorthReadingAhead(log))) {
        await this.readMore(log, state);
      }
    }
  }

  /**
   * Extends one thread's idle time to the end of the run. The logs do not say which threads lived
   * that long, so this takes the one that logged last.
   */
  endAt(time: number): void {
    this.lastHeard?.waitUntil(time);
  }

  /** A program can end before its first sample. One thread then shows that it did run. */
  addUnsampledThread(): void {
    if (this.unsampled) {
      describeNode(this.builder, this.unsampled.code);
      this.builder.addThread(this.unsampled.info, LOG_KNOWLEDGE);
    }
  }

  private unfinishedLogs({ files }: FolderState): RecordedLog[] {
    return recordedLogs(files).filter(({ file }) => !this.finished.has(file));
  }

  private async isWorthReadingAhead({ file }: RecordedLog): Promise<boolean> {
    return (
      this.following.size < MOST_READ_AHEAD &&
      (await stat(join(this.folder, file))).size > WORTH_READING_AHEAD_BYTES
    );
  }

  /** `undefined` if the log is locked. */
  private async readMore(
    log: RecordedLog,
    state: FolderState,
    signal?: AbortSignal,
  ): Promise<LogFile | undefined> {
    const handle = await openUnlessLocked(join(this.folder, log.file));
    if (!handle) {
      return undefined;
    }
    const file = this.follow(log, state);
    await file.readMore(handle.fd, signal).finally(() => handle.close());
    await file.reader.listener?.settle();
    return file;
  }

  private follow(log: RecordedLog, { fallbacks }: FolderState): LogFile {
    const { file, startedAt } = log;
    const followed = this.following.get(file) ?? new LogFile(this.builder, this.symbols, startedAt);
    this.following.set(file, followed);
    followed.reader.listener ??= this.listenTo?.(followed.reader.log, this.symbols);
    const fallback = fallbacks.find((note) => isNoteOn(note, log));
    if (fallback) {
      followed.reader.ignoreTicksFrom(fallback.since ?? 0);
    }
    return followed;
  }

  private async publish(log: RecordedLog, reader: LogReader): Promise<void> {
    if (reader.log.mark) {
      this.marks.set(log.file, reader.log.mark);
    }
    if (reader.hasSamples) {
      describeNode(this.builder, reader.log);
    }
    const info = this.describeThread(log);
    await reader.publish(info);
    if (reader.isPublished) {
      reader.log.addOwnScripts();
    } else if (reader.log.mark && !reader.listener) {
      this.unsampled ??= { info, code: reader.log };
    }
  }

  private finish(log: RecordedLog, file: LogFile): void {
    const { reader } = file;
    this.following.delete(log.file);
    this.finished.add(log.file);
    this.damagedInFinished += reader.splitter.damagedRecords;
    this.wasCutShort ||= file.wasCutShort;
    reader.listener?.end();
    if (!reader.isPublished) {
      return;
    }
    this.watchedAllDeopts &&= log.file !== log.mainFile || reader.watchesDeopts;
    if (reader.endTime > (this.lastHeard?.endTime ?? 0) && !file.wasCutShort) {
      this.lastHeard = reader;
    }
  }

  /** A thread that the preload did not reach has no mark. */
  private describeThread({ file, mainFile, pid }: RecordedLog): Thread {
    const mark = this.marks.get(file);
    const processMark = this.marks.get(mainFile);
    return {
      name: mark?.name ?? (file === mainFile ? 'main' : 'worker'),
      process: processMark?.process ?? 'node',
      pid,
      entry: mark?.entry,
      nodeVersion: processMark?.nodeVersion,
      // V8's flags hold for the whole process, whatever a worker's `execArgv` says.
      nodeFlags: processMark?.nodeFlags,
    };
  }
}

async function openUnlessLocked(path: string): Promise<FileHandle | undefined> {
  try {
    return await open(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EBUSY') {
      return undefined;
    }
    throw error;
  }
}
