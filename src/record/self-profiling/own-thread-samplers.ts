/** Two ways to run several profiles of the calling thread. Its sessions answer synchronously. */
import type { Protocol } from 'devtools-protocol';
import { Session, console as inspectorConsole } from 'node:inspector';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../launchers/launcher';

type Listener = (profile: Protocol.Profiler.Profile) => void;

export interface Sampler {
  start(label: string, onFinished: Listener): void;
  stop(label: string): void;
  /** For when no profile is running. */
  disconnect(): void;
}

/** The profiles are `console.profile`s of one session, so only the first pays for starting it. */
export class SharedSampler implements Sampler {
  private session: Session | undefined;
  private readonly running = new Map<string, Listener>();

  start(label: string, onFinished: Listener): void {
    this.session ??= connect().on('Profiler.consoleProfileFinished', ({ params }) => {
      const { title = '', profile } = params;
      this.running.get(title)?.(profile);
      this.running.delete(title);
    });
    this.running.set(label, onFinished);
    inspectorConsole.profile(label);
  }

  stop(label: string): void {
    inspectorConsole.profileEnd(label);
  }

  disconnect(): void {
    this.session?.disconnect();
    this.session = undefined;
  }
}

/** Each profile has a session to itself, and no other session hears of it. */
export class SeparateSamplers implements Sampler {
  private readonly idle: Session[] = [];
  private readonly running = new Map<string, { session: Session; onFinished: Listener }>();

  start(label: string, onFinished: Listener): void {
    const session = this.idle.pop() ?? connect();
    this.running.set(label, { session, onFinished });
    session.post('Profiler.start');
  }

  stop(label: string): void {
    const profiling = this.running.get(label);
    this.running.delete(label);
    profiling?.session.post('Profiler.stop', (_, { profile }) => {
      this.idle.push(profiling.session);
      profiling.onFinished(profile);
    });
  }

  disconnect(): void {
    this.idle.splice(0).forEach((session) => session.disconnect());
  }
}

function connect(): Session {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.setSamplingInterval', { interval: DEFAULT_INTERVAL_MICROSECONDS });
  return session;
}
