import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  FAILURE_SUFFIX,
  JOURNAL_SUFFIX,
  type JournalEntry,
  type ProcessFacts,
} from '../../formats/recording/journal';
import { readManifest } from '../../formats/recording/manifest';
import { attempt } from '../attempt';

const LONGEST_HANDOVER_MICROSECONDS = 2_000_000;

/** The recorder creates `JOURNAL.flush`, and the process removes it when it has flushed. */
export const FLUSH_SUFFIX = '.flush';

/** How long the recorder may take to put back a folder that something else has removed. */
const REMOVAL_PATIENCE_MS = 3000;
/**
 * The wait before each look for the manifest. When the recorder removes its folder for good, the
 * journal can go just before the manifest, and a look at once would take that for a restored folder.
 */
const POLL_MS = 200;
const COPY_BYTES = 1 << 20;

export function pidOfJournal(file: string): number | undefined {
  return file.endsWith(JOURNAL_SUFFIX) ? parseInt(file.split('-')[1]) : undefined;
}

/**
 * A journal that cannot be written closes, and leaves a marker that says why. It goes by its open
 * file and not by its path, which a process that drops its privileges can no longer reach.
 */
export class JournalWriter {
  private readonly path: string;
  private descriptor: number | undefined;
  private restoring: Promise<void> | undefined;
  private hasClock = false;

  constructor(
    private readonly folder: string,
    readonly process: ProcessFacts,
  ) {
    this.path = join(folder, `${Date.now()}-${process.pid}${JOURNAL_SUFFIX}`);
    this.guarded(() => (this.descriptor = openSync(this.path, 'ax+')));
    this.write({ type: 'process', ...process });
  }

  /** False after a failure, and soon after the recorder has saved the run and removed its folder. */
  get isWanted(): boolean {
    return this.descriptor !== undefined;
  }

  get isFlushRequested(): boolean {
    return existsSync(this.path + FLUSH_SUFFIX);
  }

  confirmFlush(): void {
    attempt(() => rmSync(this.path + FLUSH_SUFFIX, { force: true }));
  }

  /** If the journal was removed, copies it back once its folder is there again, or else closes. */
  checkPresence(): Promise<void> {
    const { descriptor } = this;
    if (descriptor !== undefined && attempt(() => fstatSync(descriptor).nlink) === 0) {
      this.restoring ??= this.restore().then(() => (this.restoring = undefined));
    }
    return this.restoring ?? Promise.resolve();
  }

  /** Notes, once, that V8's clock has just shown this time. */
  setClock(microseconds: number): void {
    if (!this.hasClock) {
      this.hasClock = true;
      // Handing a profile over takes a while. Where `hrtime` is V8's clock, it is the later reading.
      const hrtime = Number(process.hrtime.bigint() / 1000n);
      const isSameClock =
        hrtime >= microseconds && hrtime - microseconds < LONGEST_HANDOVER_MICROSECONDS;
      const now = isSameClock ? hrtime : microseconds;
      this.write({ type: 'clock', offsetMicroseconds: Date.now() * 1000 - now });
    }
  }

  /** Throws only if the entry is too large for one string. */
  write(entry: JournalEntry): void {
    const { descriptor } = this;
    if (descriptor !== undefined) {
      const line = `${JSON.stringify(entry)}\n`;
      this.guarded(() => writeFileSync(descriptor, line));
    }
  }

  async end(): Promise<void> {
    this.write({ type: 'end' });
    await this.checkPresence();
    this.close();
  }

  private async restore(): Promise<void> {
    for (let waited = 0; waited < REMOVAL_PATIENCE_MS; waited += POLL_MS) {
      await delay(POLL_MS);
      if (await readManifest(this.folder)) {
        return this.guarded(() => this.moveToNewFile());
      }
    }
    this.close();
  }

  private moveToNewFile(): void {
    const removed = this.descriptor;
    if (removed === undefined) {
      return;
    }
    this.descriptor = openSync(this.path, 'ax+');
    const block = Buffer.allocUnsafe(COPY_BYTES);
    let position = 0;
    for (let length; (length = readSync(removed, block, { position })) > 0; position += length) {
      writeFileSync(this.descriptor, block.subarray(0, length));
    }
    closeSync(removed);
  }

  private guarded(step: () => unknown): void {
    try {
      step();
    } catch (error) {
      this.close();
      // An empty file still fits on a full disk. Without the folder, there is no one to tell.
      const { code = 'unknown' } = error as NodeJS.ErrnoException;
      attempt(() => writeFileSync(`${this.path}.${code}${FAILURE_SUFFIX}`, ''));
    }
  }

  private close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) {
      attempt(() => closeSync(descriptor));
    }
  }
}
