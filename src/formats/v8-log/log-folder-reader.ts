import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Profile, ThreadInfo } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import type { Progress } from '../../model/progress';
import { oneReadAtATime } from '../recording/one-read-at-a-time';
import type { RecordingReader } from '../recording/recording-reader';
import { describeNode, warnOfUnloggedProcesses } from './describe-launch';
import { recordedLogs, type RecordedLog } from './log-name';
import { damageWarnings, LogReader } from './log-reader';
import { NativeSymbols } from './native-symbols';

const CHUNK_BYTES = 1 << 20;

interface FollowedLog extends RecordedLog {
  reader: LogReader;
  bytesRead: number;
}

/**
 * Follows the logs that the precise collector has V8 write into `folder`, one for each thread.
 * `endedAt` is when the program ended, in milliseconds since 1970, if that is known.
 */
export function logFolderReader(folder: string, endedAt?: number): RecordingReader {
  return oneReadAtATime(new LogFolderReader(folder, endedAt));
}

class LogFolderReader implements RecordingReader {
  private readonly builder = new ProfileBuilder();
  private readonly symbols = new NativeSymbols();
  /** By file name, in the order in which their threads started. */
  private readonly logs = new Map<string, FollowedLog>();

  constructor(
    private readonly folder: string,
    private readonly endedAt: number | undefined,
  ) {
    this.builder.declareKnowledge({ positions: 'every-frame', vmStates: true, deopts: true });
  }

  async read({ onProgress, signal }: Progress = {}): Promise<Profile> {
    const files = await readdir(this.folder);
    const logs = recordedLogs(files).map((log) => this.follow(log));
    for (const [index, log] of logs.entries()) {
      onProgress?.('Reading the V8 log', index / logs.length);
      if (!this.mainThreadOf(log).reader.log.mark?.isLauncher) {
        await this.readMore(log, signal);
        describeNode(this.builder, log.reader.log);
        await log.reader.publish(this.describeThread(log));
      }
    }
    if (this.endedAt !== undefined) {
      // Which threads lived to the end is not logged. The last one that was heard of did.
      const readers = logs.map(({ reader }) => reader).filter(({ log }) => !log.mark?.isLauncher);
      readers.sort((a, b) => b.endTime - a.endTime)[0]?.waitUntil(this.endedAt);
    }
    warnOfUnloggedProcesses(this.builder, files);
    const profile = this.builder.build();
    // The count grows from read to read, so it is not kept in the builder.
    const damaged = logs.reduce((sum, { reader }) => sum + reader.splitter.damagedRecords, 0);
    profile.warnings.push(...damageWarnings("V8's log", damaged));
    return profile;
  }

  private follow(log: RecordedLog): FollowedLog {
    const followed = this.logs.get(log.file) ?? {
      ...log,
      reader: new LogReader(this.builder, this.symbols, log.startedAt),
      bytesRead: 0,
    };
    this.logs.set(log.file, followed);
    return followed;
  }

  private async readMore(log: FollowedLog, signal: AbortSignal | undefined): Promise<void> {
    const options = { start: log.bytesRead, highWaterMark: CHUNK_BYTES, signal };
    const chunks: AsyncIterable<Buffer> = createReadStream(join(this.folder, log.file), options);
    for await (const chunk of chunks) {
      log.reader.splitter.write(chunk);
      log.bytesRead += chunk.length;
    }
  }

  private mainThreadOf(log: FollowedLog): FollowedLog {
    return this.logs.get(log.mainFile) ?? log;
  }

  /** A thread that was given an environment of its own has no preload, and so no mark. */
  private describeThread(log: FollowedLog): ThreadInfo {
    const main = this.mainThreadOf(log);
    return {
      name: log.reader.log.mark?.name ?? (log === main ? 'main' : 'worker'),
      process: main.reader.log.mark?.process ?? 'node',
      pid: log.pid,
    };
  }
}
