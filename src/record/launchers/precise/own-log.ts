import { closeSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { parseLogName } from '../../../formats/v8-log/folder/log-name';
import { logEvent } from './log-event';

/** The log that V8 writes for this thread, as the thread itself sees it. */
export class OwnLog {
  /**
   * A log's name does not say which thread writes it, so this thread logs a token and looks for that.
   * `undefined` if V8 logs nothing. Throws if the folder may not be read.
   */
  static find(folder: string): OwnLog | undefined {
    const candidates = readdirSync(folder)
      .filter((file) => parseLogName(file)?.pid === process.pid)
      .map((file) => new OwnLog(openSync(join(folder, file), 'r')));
    const sizes = candidates.map(({ size }) => size);
    const token = ping();
    const own = candidates.find((log, index) => log.bytesFrom(sizes[index]).includes(token));
    candidates.filter((log) => log !== own).forEach((log) => closeSync(log.descriptor));
    return own;
  }

  /** It stays open, as the file may be removed, or the program may lose its right to open it. */
  private constructor(readonly descriptor: number) {}

  get size(): number {
    return fstatSync(this.descriptor).size;
  }

  get isRemoved(): boolean {
    return fstatSync(this.descriptor).nlink === 0;
  }

  /** V8 logs nothing while a CPU profile runs in the thread, whoever has started it. */
  get isSilent(): boolean {
    const before = this.size;
    ping();
    return this.size === before;
  }

  private bytesFrom(start: number): Buffer {
    const bytes = Buffer.alloc(this.size - start);
    readSync(this.descriptor, bytes, 0, bytes.length, start);
    return bytes;
  }
}

function ping(): string {
  const token = `thread-${threadId}-ping`;
  logEvent({ type: 'ping', token });
  return token;
}
