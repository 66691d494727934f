/** A probe's preload appends lines to one file for each thread, named `START-PID-THREAD.KIND`. */
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import type { Progress } from '../../model/progress';
import { AppendedLines } from '../io/appended-lines';
import { MAIN_THREAD } from './journal';

export interface ThreadFileReader {
  /** Throws if the line is damaged. */
  addLine(line: string): void;
  /** Called after each look at the file, whether or not it had grown. */
  publish(): void;
}

/** Follows the files of one kind. A file is left unread until the launcher has added its thread. */
export class ThreadFiles {
  private readonly followed = new Map<string, { lines: AppendedLines; reader: ThreadFileReader }>();
  private readonly taken = new Set<ThreadBuilder>();

  constructor(
    private readonly folder: string,
    private readonly suffix: string,
    private readonly builder: ProfileBuilder,
    private readonly openReader: (thread: ThreadBuilder) => ThreadFileReader,
  ) {}

  async catchUp({ signal }: Progress = {}): Promise<void> {
    const files = (await readdir(this.folder)).filter((file) => file.endsWith(this.suffix));
    for (const file of files.sort()) {
      const thread = this.followed.has(file) ? undefined : this.threadOf(file);
      if (thread) {
        this.taken.add(thread);
        const lines = new AppendedLines(join(this.folder, file));
        this.followed.set(file, { lines, reader: this.openReader(thread) });
      }
    }
    const present = new Set(files);
    for (const [file, { lines, reader }] of this.followed) {
      // A file that something has removed is put back by its thread.
      if (present.has(file)) {
        await lines.readNew((line) => this.addLine(reader, line), signal);
      }
      reader.publish();
    }
  }

  has(thread: ThreadBuilder): boolean {
    return this.taken.has(thread);
  }

  private addLine(reader: ThreadFileReader, line: string): void {
    try {
      reader.addLine(line);
    } catch {
      this.builder.warnOfLoss('A damaged part of the recording was left out.');
    }
  }

  /** A process id can come again in a long run. Files and threads are both in order of starting. */
  private threadOf(file: string): ThreadBuilder | undefined {
    const [, pid, id] = file.split('-').map((part) => parseInt(part));
    const name = id === MAIN_THREAD ? /^main$/ : new RegExp(`^worker ${id}\\b`);
    return this.builder.threads.find(
      (thread) => thread.info.pid === pid && name.test(thread.info.name) && !this.taken.has(thread),
    );
  }
}
