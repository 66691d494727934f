import type { ThreadFacts } from '../../formats/recording/journal';
import type { OwnUse } from '../launchers/inspector/helper-protocol';
import { ThreadEndedError, type Connection } from './connection';
import type { JournalWriter } from './journal-writer';
import type { HeatlineUrlTest } from './heatline-samples';
import type { ThreadAccess } from './thread-access';

export interface ThreadSettings {
  journal: JournalWriter;
  intervalMicroseconds: number;
  isHeatlineUrl: HeatlineUrlTest;
  /** When the process started, in milliseconds since 1970. */
  startedAt: number;
  access: ThreadAccess;
  /** V8's log has the texts of the scripts, so the journal needs none. */
  isLogged?: boolean;
}

/** A probe's work in one thread, over an inspector session. Its steps run one after another. */
export abstract class ThreadRecorder {
  /** Then the debugger must not be turned off, nor the profiler restarted: both wipe the counts. */
  isCollectingCoverage = false;
  protected isFinished = false;
  /** It never rejects. */
  protected queue: Promise<void> = Promise.resolve();
  private readonly warnings = new Set<string>();
  private isTicking = false;

  constructor(
    protected readonly connection: Connection,
    readonly facts: ThreadFacts,
    protected readonly settings: ThreadSettings,
  ) {}

  /** `hasRun`: the thread has run the program's code already. */
  start({ hasRun }: { hasRun: boolean }): Promise<void> {
    const { connection, facts, settings } = this;
    settings.journal.write({ type: 'thread', ...facts });
    void settings.access.enter?.(connection, facts.thread);
    const started = this.startSampling(hasRun);
    return this.enqueue(() => started);
  }

  /** The periodic step. A thread that has not answered the last one is left alone. */
  tick(): void {
    if (!this.isTicking && !this.isFinished) {
      this.isTicking = true;
      const step = (): Promise<void> => {
        // A console method that the program saved before the bypass still hands V8 its arguments.
        this.connection.tell('Runtime.discardConsoleEntries');
        return this.takeNext();
      };
      void this.enqueue(step).then(() => (this.isTicking = false));
    }
  }

  /** With `hasEnded`, the thread runs no more JavaScript, and only waits for the recorder to go. */
  finish({ hasEnded = false } = {}): Promise<void> {
    if (!this.isFinished) {
      this.isFinished = true;
      void this.enqueue(() => this.takeLast(hasEnded ? undefined : this.settings.access));
    }
    return this.queue;
  }

  /** Writes everything so far, as if the thread were about to die, and goes on sampling. */
  abstract flush(): Promise<void>;

  /** Resolves when the thread may go on. */
  abstract noteOwnUse(use: OwnUse): Promise<void>;

  /** Does what the preload would have done, in a main thread that has none. */
  standInForPreload(): Promise<void> {
    return Promise.resolve();
  }

  /** Sends its messages before it returns, so that they come before the thread is let go. */
  protected abstract startSampling(hasRun: boolean): Promise<unknown>;

  protected abstract takeNext(): Promise<void>;

  protected abstract takeLast(access: ThreadAccess | undefined): Promise<void>;

  protected warn(sentence: string): void {
    if (!this.warnings.has(sentence)) {
      this.warnings.add(sentence);
      this.settings.journal.write({ type: 'warning', sentence });
    }
  }

  protected enqueue(step: () => unknown): Promise<void> {
    this.queue = this.queue.then(step).then(
      () => undefined,
      (error: unknown) => {
        // A thread that has gone has nothing more to save.
        if (!(error instanceof ThreadEndedError)) {
          const cause = error instanceof Error ? error.message : String(error);
          this.warn(
            `Some samples of thread "${this.facts.name}" could not be saved (${cause}), so its figures are too low; record again.`,
          );
        }
      },
    );
    return this.queue;
  }
}
