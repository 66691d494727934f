import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { FAILURE_SUFFIX } from '../../formats/recording/journal';
import { attempt } from '../attempt';

// Taken before the program runs, since a test may put stand-ins in their place.
const { closeSync, existsSync, fstatSync, openSync, readSync, writeFileSync, writeSync } = fs;
const clock = Date.now;

const CHECK_EVERY_MS = 250;
/** How long the recorder may take to put back a folder that something else has removed. */
const REMOVAL_PATIENCE_MS = 3000;
const COPY_BYTES = 1 << 20;

/**
 * The file that a preload keeps for its thread; `formats/recording/thread-files.ts` reads it.
 * Each line is on the disk when `append` returns, so it outlasts a kill. No method throws.
 */
export class ThreadFile {
  private readonly path: string;
  private descriptor: number | undefined;
  private checkedAt = clock();
  private missedAt: number | undefined;

  constructor(folder: string, suffix: string) {
    this.path = join(folder, `${clock()}-${process.pid}-${threadId}${suffix}`);
    this.descriptor = attempt(() => openSync(this.path, 'ax+'));
  }

  /** False after a failure, and soon after the recorder has saved the run and removed its folder. */
  get isWanted(): boolean {
    return this.descriptor !== undefined;
  }

  append(line: string): void {
    try {
      this.checkPresence();
      if (this.descriptor !== undefined) {
        writeWhole(this.descriptor, Buffer.from(`${line}\n`));
      }
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      this.close();
      // An empty file still fits on a full disk.
      attempt(() => writeFileSync(`${this.path}.${code ?? 'unknown'}${FAILURE_SUFFIX}`, ''));
    }
  }

  /** A removed file is copied back once its folder is there again, or else closed. */
  private checkPresence(): void {
    const { descriptor } = this;
    const now = clock();
    if (descriptor === undefined || now - this.checkedAt < CHECK_EVERY_MS) {
      return;
    }
    this.checkedAt = now;
    if (fstatSync(descriptor).nlink > 0) {
      return;
    }
    // The first miss may be in the middle of the recorder's own removal of the folder.
    if (this.missedAt !== undefined && existsSync(dirname(this.path))) {
      this.moveToNewFile(descriptor);
    } else if (now - (this.missedAt ??= now) > REMOVAL_PATIENCE_MS) {
      this.close();
    }
  }

  private moveToNewFile(removed: number): void {
    this.descriptor = openSync(this.path, 'ax+');
    this.missedAt = undefined;
    const block = Buffer.allocUnsafe(COPY_BYTES);
    let position = 0;
    for (let length; (length = readSync(removed, block, { position })) > 0; position += length) {
      writeWhole(this.descriptor, block.subarray(0, length));
    }
    closeSync(removed);
  }

  private close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) {
      attempt(() => closeSync(descriptor));
    }
  }
}

/** Node's own `writeFileSync` would call a `writeSync` that the program has replaced. */
function writeWhole(descriptor: number, bytes: Buffer): void {
  for (let written = 0; written < bytes.length;) {
    written += writeSync(descriptor, bytes, written);
  }
}
