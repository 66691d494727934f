import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  FAILURE_SUFFIX,
  JOURNAL_SUFFIX,
  type JournalEntry,
  type ProcessFacts,
} from '../../formats/recording/journal';

/** The recorder creates `JOURNAL.flush`, and the process removes it when it has flushed. */
export const FLUSH_SUFFIX = '.flush';

export function pidOfJournal(file: string): number | undefined {
  return file.endsWith(JOURNAL_SUFFIX) ? parseInt(file.split('-')[1]) : undefined;
}

/** Never throws: a journal that cannot be written closes, and leaves a marker that says why. */
export class JournalWriter {
  private readonly path: string;
  private descriptor: number | undefined;

  constructor(folder: string, facts: ProcessFacts) {
    this.path = join(folder, `${Date.now()}-${facts.pid}${JOURNAL_SUFFIX}`);
    try {
      this.descriptor = openSync(this.path, 'ax');
    } catch (error) {
      this.fail(error);
    }
    this.write({ type: 'process', ...facts });
  }

  /** False after a failure, and once the recorder has saved the run and removed its folder. */
  get isWanted(): boolean {
    return this.descriptor !== undefined && existsSync(this.path);
  }

  get isFlushRequested(): boolean {
    return existsSync(this.path + FLUSH_SUFFIX);
  }

  confirmFlush(): void {
    rmSync(this.path + FLUSH_SUFFIX, { force: true });
  }

  write(entry: JournalEntry): void {
    try {
      if (this.descriptor !== undefined) {
        writeFileSync(this.descriptor, `${JSON.stringify(entry)}\n`);
      }
    } catch (error) {
      this.fail(error);
    }
  }

  end(): void {
    this.write({ type: 'end' });
    this.close();
  }

  private fail(error: unknown): void {
    try {
      this.close();
      // An empty file still fits on a full disk.
      const { code = 'unknown' } = error as NodeJS.ErrnoException;
      writeFileSync(`${this.path}.${code}${FAILURE_SUFFIX}`, '');
    } catch {
      // The folder is gone, and with it anyone to tell.
    }
  }

  private close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) {
      closeSync(descriptor);
    }
  }
}
