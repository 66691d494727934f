import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { hasManifest, writeManifest } from '../../formats/recording/manifest';
import { attempt } from '../attempt';
import type { RecordingFolder } from './recording-folder';

/** Shorter than Node takes to start, so that a log is held before its program can remove it. */
const LOOK_EVERY_MS = 40;
/** A file that came back while its folder was being removed would make that removal fail. */
const REMOVAL_MS = 200;
const MOST_HELD_FILES = 500;

/**
 * Saves a recording whose folder is removed while the program runs, as a test suite's clean-up may
 * do. A file that is held open outlives its name, and its writer goes on adding to it.
 */
export class FolderKeeper {
  private wasRemoved = false;
  private missingSince: number | undefined;
  /** Descriptors, by file name. */
  private readonly held = new Map<string, number>();
  private readonly timer: NodeJS.Timeout;
  private looking: Promise<void> = Promise.resolve();

  constructor(private readonly folder: RecordingFolder) {
    this.timer = setInterval(() => this.lookInTurn(REMOVAL_MS), LOOK_EVERY_MS).unref();
  }

  /** Puts back what was removed, and stops keeping. Gives a warning if there was anything to do. */
  async release(): Promise<string[]> {
    clearInterval(this.timer);
    this.lookInTurn(0);
    await this.looking;
    for (const [name, descriptor] of this.held) {
      if (this.wasRemoved) {
        await this.restore(name, descriptor).catch(() => undefined);
      }
      fs.closeSync(descriptor);
    }
    const warning = `The recording's folder ${this.folder.path} was removed while the program ran, so a process that started just then may be missing; set TMPDIR (TEMP on Windows) to a folder that nothing cleans.`;
    return this.wasRemoved ? [warning] : [];
  }

  private lookInTurn(patienceMs: number): void {
    // What cannot be put back shows when the recording is read.
    this.looking = this.looking.then(() => this.look(patienceMs)).catch(() => undefined);
  }

  private async look(patienceMs: number): Promise<void> {
    const { path, manifest } = this.folder;
    if (!hasManifest(path)) {
      this.wasRemoved = true;
      this.missingSince ??= performance.now();
      if (performance.now() - this.missingSince < patienceMs) {
        return;
      }
      this.createAgain();
      await writeManifest(path, manifest);
      this.missingSince = undefined;
    }
    for (const entry of fs.readdirSync(path, { withFileTypes: true })) {
      if (entry.isFile() && !this.held.has(entry.name) && this.held.size < MOST_HELD_FILES) {
        attempt(() => this.held.set(entry.name, fs.openSync(join(path, entry.name), 'r')));
      }
    }
  }

  /** Throws if another user has taken the name meanwhile. */
  private createAgain(): void {
    const { path } = this.folder;
    fs.mkdirSync(dirname(path), { recursive: true });
    attempt(() => fs.mkdirSync(path, { mode: 0o700 }));
    const stats = fs.lstatSync(path);
    if (!stats.isDirectory() || stats.uid !== (process.geteuid?.() ?? stats.uid)) {
      throw new Error(`${path} is not this user's.`);
    }
  }

  /** A file that is there again, or still, is left alone. */
  private async restore(name: string, fd: number): Promise<void> {
    const target = fs.openSync(join(this.folder.path, name), 'wx');
    await pipeline(
      fs.createReadStream('', { fd, start: 0, autoClose: false }),
      fs.createWriteStream('', { fd: target }),
    );
  }
}
