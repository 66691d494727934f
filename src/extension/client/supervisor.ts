import { setTimeout as delay } from 'node:timers/promises';

/** The pause before each further try to start. */
const RETRY_PAUSES_MS = [200, 1000];

export const CRASH_LIMIT = { crashes: 3, minutes: 10 };

export interface Supervised<Server> {
  /** Calls `onExit` if the process ends unasked, whether or not it had started by then. */
  start: (onExit: () => void) => Promise<Server>;
  onCrash: () => void;
  /** In place of `onCrash`, for the crash that reaches `CRASH_LIMIT`. */
  onCrashLoop: () => void;
}

/** Gives a running server to whoever asks. No failure is final: the next to ask gets a new try. */
export class Supervisor<Server> {
  private current: Promise<Server> | undefined;
  private crashTimes: number[] = [];

  constructor(private readonly supervised: Supervised<Server>) {}

  server(): Promise<Server> {
    this.current ??= this.startWithRetries().catch((cause: unknown) => {
      this.current = undefined;
      throw new Error(
        "Heatline's server could not start; its output channel has the details. Try again, or reinstall the extension.",
        { cause },
      );
    });
    return this.current;
  }

  /** The server that runs or is starting. It starts none. */
  async running(): Promise<Server | undefined> {
    return this.current?.catch(() => undefined);
  }

  private async startWithRetries(): Promise<Server> {
    for (const pause of RETRY_PAUSES_MS) {
      try {
        return await this.startOnce();
      } catch {
        await delay(pause);
      }
    }
    return this.startOnce();
  }

  private async startOnce(): Promise<Server> {
    let hasStarted = false;
    let hasExited = false;
    const server = await this.supervised.start(() => {
      hasExited = true;
      if (hasStarted) {
        this.noteCrash();
      }
    });
    if (hasExited) {
      throw new Error('The server ended as it started.');
    }
    hasStarted = true;
    return server;
  }

  private noteCrash(): void {
    this.current = undefined;
    const now = Date.now();
    const earliest = now - CRASH_LIMIT.minutes * 60_000;
    this.crashTimes = [...this.crashTimes.filter((time) => time >= earliest), now];
    if (this.crashTimes.length < CRASH_LIMIT.crashes) {
      this.supervised.onCrash();
    } else {
      this.crashTimes = [];
      this.supervised.onCrashLoop();
    }
  }
}
