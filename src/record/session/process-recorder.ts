import type { NodeWorker } from 'node:inspector';
import { setTimeout as delay } from 'node:timers/promises';
import type { MeasureName } from '../../catalog/measures';
import { recorderFor } from '../probes/session-probes';
import { MAIN_THREAD } from '../../formats/recording/journal';
import { TextConnection, type Connection } from './connection';
import type { OwnUse } from '../launchers/inspector/helper-protocol';
import { identifyWorker } from '../command/thread-names';
import type { ThreadRecorder, ThreadSettings } from './thread-recorder';

/** The most that a killed process loses, apart from the time that a chunk takes to write. */
const CHUNK_MS = 250;
/** A worker that is blocked in native code cannot answer, and must not hold up an exit for long. */
const WORKER_PATIENCE_MS = 5000;

export interface ProcessSettings extends ThreadSettings {
  measures: MeasureName[];
  /** The id of the thread that does the recording, if it is inside the process. */
  helperThread?: number;
  /**
   * Whether a worker waits for the recorder at its start and end. Only a recorder that hears of
   * the process's exit beforehand may ask for that. A worker's messages pass through the main
   * thread, which at the exit waits for the workers and passes on nothing, so both would hang.
   */
  holdsWorkers: boolean;
  /** The program has run without the recorder, so its code is compiled anew. That would wipe coverage. */
  isLate: boolean;
}

interface RecordedWorker {
  connection: TextConnection;
  recorder: ThreadRecorder;
}

/** Records the main thread and every worker of one process into its journal. */
export class ProcessRecorder {
  /** Resolves when the journal is complete and the connection can be closed. */
  readonly finished: Promise<void>;
  private readonly main: ThreadRecorder;
  private readonly workers = new Map<string, RecordedWorker>();
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private isFlushing = false;

  constructor(
    private readonly connection: Connection,
    private readonly settings: ProcessSettings,
  ) {
    this.main = recorderFor(
      settings.measures,
      connection,
      { thread: MAIN_THREAD, name: 'main' },
      settings,
    );
    this.finished = new Promise((resolve) => {
      this.stopping.signal.addEventListener('abort', () => resolve(this.finishThreads()));
    });
    connection.on('NodeWorker.attachedToWorker', (event) => this.addWorker(event));
    connection.on('NodeWorker.receivedMessageFromWorker', ({ sessionId, message }) => {
      this.workers.get(sessionId)?.connection.receive(message);
    });
    connection.on('NodeWorker.detachedFromWorker', ({ sessionId }) => this.lose(sessionId));
  }

  async start(): Promise<void> {
    this.connection.tell('NodeWorker.enable', {
      waitForDebuggerOnStart: this.settings.holdsWorkers,
    });
    await this.main.start({ hasRun: this.settings.isLate });
    if (!this.stopping.signal.aborted) {
      this.timer = setInterval(() => this.tick(), CHUNK_MS);
    }
  }

  standInForPreload(): Promise<void> {
    return this.main.standInForPreload();
  }

  /** Resolves when the thread may go on. */
  async noteOwnUse(thread: number, use: OwnUse): Promise<void> {
    await this.threads.find(({ facts }) => facts.thread === thread)?.noteOwnUse(use);
  }

  finish(): void {
    this.stopping.abort();
  }

  /** For a connection that has broken: nothing more will be answered. */
  abandon(): void {
    [...this.workers.keys()].forEach((sessionId) => this.lose(sessionId));
    this.finish();
  }

  private get threads(): ThreadRecorder[] {
    return [this.main, ...[...this.workers.values()].map(({ recorder }) => recorder)];
  }

  private tick(): void {
    const { journal } = this.settings;
    void journal.checkPresence();
    // To disconnect before the exit would wipe the program's coverage.
    if (!journal.isWanted && !this.threads.some((thread) => thread.isCollectingCoverage)) {
      this.finish();
    } else if (journal.isFlushRequested && !this.isFlushing) {
      void this.flush();
    } else {
      this.threads.forEach((thread) => thread.tick());
    }
  }

  private async flush(): Promise<void> {
    this.isFlushing = true;
    await Promise.all(this.threads.map((thread) => thread.flush()));
    this.settings.journal.confirmFlush();
    this.isFlushing = false;
  }

  private addWorker(event: NodeWorker.AttachedToWorkerEventDataType): void {
    const { sessionId, workerInfo, waitingForDebugger } = event;
    const facts = identifyWorker(workerInfo);
    const connection = new TextConnection((message) => {
      this.connection.tell('NodeWorker.sendMessageToWorker', { sessionId, message });
    });
    if (facts.thread === this.settings.helperThread || this.stopping.signal.aborted) {
      connection.tell('Runtime.runIfWaitingForDebugger');
      this.connection.tell('NodeWorker.detach', { sessionId });
      return;
    }
    const recorder = recorderFor(this.settings.measures, connection, facts, this.settings);
    this.workers.set(sessionId, { connection, recorder });
    connection.on('NodeRuntime.waitingForDisconnect', () => {
      void recorder.finish({ hasEnded: true }).then(() => this.release(sessionId));
    });
    connection.tell('NodeRuntime.notifyWhenWaitingForDisconnect', {
      enabled: this.settings.holdsWorkers,
    });
    void recorder.start({ hasRun: this.settings.isLate && !waitingForDebugger });
    connection.tell('Runtime.runIfWaitingForDebugger');
  }

  private async finishThreads(): Promise<void> {
    clearInterval(this.timer);
    const workers = [...this.workers.values()].map(({ recorder }) => recorder.finish());
    await this.main.finish();
    const haveAllAnswered = await Promise.race([
      Promise.all(workers).then(() => true),
      delay(WORKER_PATIENCE_MS, false, { ref: false }),
    ]);
    if (!haveAllAnswered) {
      const sentence =
        'A worker thread did not answer at the end, so its last samples are missing.';
      this.settings.journal.write({ type: 'warning', sentence });
    }
    [...this.workers.keys()].forEach((sessionId) => this.release(sessionId));
    await this.connection.post('NodeWorker.disable').catch(() => undefined);
    await this.settings.journal.end();
  }

  /** The worker is first told not to wait at its end. Once detached, it could not be told. */
  private release(sessionId: string): void {
    const worker = this.workers.get(sessionId);
    worker?.connection.tell('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: false });
    this.connection.tell('NodeWorker.detach', { sessionId });
    this.forget(sessionId);
  }

  /** For a worker that went before it could hand over its samples. */
  private lose(sessionId: string): void {
    if (this.workers.has(sessionId) && !this.settings.holdsWorkers) {
      this.settings.journal.write({
        type: 'warning',
        sentence:
          'Worker threads that ended before the recording did are missing from it; to have them, start the program with Heatline instead of attaching.',
      });
    }
    this.forget(sessionId);
  }

  private forget(sessionId: string): void {
    this.workers.get(sessionId)?.connection.close();
    this.workers.delete(sessionId);
  }
}
