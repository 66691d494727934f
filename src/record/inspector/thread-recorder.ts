import type { Protocol } from 'devtools-protocol';
import { packProfile } from '../../formats/recording/packed-profile';
import { isAnchor } from './anchor';
import type { Connection } from './connection';
import type { JournalWriter } from './journal-writer';
import { withoutOwnSamples, type OwnUrlTest } from './own-samples';
import { ScriptKeeper } from './script-keeper';

const RENEWAL_MS = 30_000;

export interface ThreadSettings {
  journal: JournalWriter;
  intervalMicroseconds: number;
  isOwnUrl: OwnUrlTest;
  /** Has the thread start a new anchor and end its old one. */
  renewAnchor(thread: number): void;
}

/** Samples one thread, and moves its samples to the journal a chunk at a time. */
export class ThreadRecorder {
  private readonly scripts: ScriptKeeper;
  private readonly anchors = new Set<string>();
  private readonly openRegions = new Set<string>();
  private nextRenewal = performance.now() + RENEWAL_MS;
  /** Chunks are taken and written one after another. It never rejects. */
  private queue: Promise<void> = Promise.resolve();
  private rotation: Promise<void> | undefined;
  private isFinished = false;

  constructor(
    private readonly connection: Connection,
    private readonly thread: number,
    private readonly settings: ThreadSettings,
  ) {
    this.scripts = new ScriptKeeper(connection, settings.isOwnUrl);
    connection.on('Profiler.consoleProfileStarted', ({ id, title }) => {
      (isAnchor(title) ? this.anchors : this.openRegions).add(id);
    });
    connection.on('Profiler.consoleProfileFinished', (event) => this.onProfileFinished(event));
    // The one pause that cannot be skipped comes just before the heap runs out, with a raised
    // limit. Without the debugger, the program meets its own limit, as in a plain run.
    connection.on('Debugger.paused', () => void this.flush().then(() => this.scripts.retire()));
  }

  async start(name: string): Promise<void> {
    const { connection, thread, settings } = this;
    settings.journal.write({ type: 'thread', thread, name });
    void this.scripts.enable();
    connection.tell('Profiler.enable');
    connection.tell('Profiler.setSamplingInterval', { interval: settings.intervalMicroseconds });
    await connection.post('Profiler.start');
  }

  /** The periodic step. A thread that has not answered the last one is left alone. */
  tick(): void {
    if (this.anchors.size > 0 && !this.rotation && !this.isFinished) {
      const chunk = this.enqueue(() => this.takeChunk({ goOn: true, isLast: false }));
      this.rotation = chunk.then(() => (this.rotation = undefined));
    }
    // A `console.profileEnd()` with no title ends the newest profile, which must not be ours.
    if (performance.now() > this.nextRenewal && this.openRegions.size === 0) {
      this.nextRenewal = performance.now() + RENEWAL_MS;
      this.settings.renewAnchor(this.thread);
    }
  }

  /** Writes everything so far, as if the thread were about to die, and goes on sampling. */
  flush(): Promise<void> {
    return this.isFinished
      ? this.queue
      : this.enqueue(() => this.takeChunk({ goOn: true, isLast: true }));
  }

  finish(): Promise<void> {
    if (!this.isFinished) {
      this.isFinished = true;
      void this.enqueue(() => this.takeChunk({ goOn: false, isLast: true }));
    }
    return this.queue;
  }

  private onProfileFinished(event: Protocol.Profiler.ConsoleProfileFinishedEvent): void {
    if (this.openRegions.delete(event.id)) {
      const title = event.title || `Profile ${event.id}`;
      void this.enqueue(() => this.write(event.profile, { region: title }));
    } else if (this.anchors.delete(event.id) && this.anchors.size === 0) {
      this.nextRenewal = 0; // The program ended it with a stray `console.profileEnd()`.
    }
  }

  private async takeChunk({ goOn, isLast }: { goOn: boolean; isLast: boolean }): Promise<void> {
    const stopped = this.connection.post('Profiler.stop');
    if (goOn) {
      this.connection.tell('Profiler.start');
    }
    await this.write((await stopped).profile, { isLast });
  }

  private async write(
    taken: Protocol.Profiler.Profile,
    { region, isLast = false }: { region?: string; isLast?: boolean },
  ): Promise<void> {
    const { thread, settings } = this;
    const profile = withoutOwnSamples(taken, settings.isOwnUrl);
    for (const script of await this.scripts.fetchNew(profile, isLast)) {
      settings.journal.write({ type: 'script', thread, ...script });
    }
    settings.journal.write({ type: 'chunk', thread, region, profile: packProfile(profile) });
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    // A step fails only if the thread has gone, and then there is nothing more to save.
    this.queue = this.queue.then(step).catch(() => undefined);
    return this.queue;
  }
}
