/** What the recorder, the preload and the helper thread tell each other. */
import type { ProbeSettings } from '../../probes/probe-settings';
import type { ProcessFacts } from '../../../formats/recording/journal';

/** The precise launcher sets this environment data in a process that writes V8's log as well. */
export const IS_LOGGED = 'heatline.isLogged';

export enum HelperState {
  Starting,
  Recording,
  Finished,
}

export interface HelperData extends ProbeSettings {
  facts: ProcessFacts;
  /** When the process started, in milliseconds since 1970. */
  startedAt: number;
  isLate: boolean;
  isLogged: boolean;
  /** Why the process must be left alone, as a whole sentence. */
  refusal?: string;
  /** One `HelperState` in shared memory, on which the main thread can wait. */
  state: Int32Array;
}

/** The preload keeps a thread's `ThreadHooks` on `process`, under the symbol for this key. */
export const HOOKS_KEY = 'heatline.preload';

export interface ThreadHooks {
  /** `inspector.console`, which the program cannot have replaced. */
  console: { profile(title: string): void; profileEnd(title: string): void };
  /** Has Node write what it has counted for `NODE_V8_COVERAGE`, before the recording wipes it. */
  saveCoverage(): void;
  /** Counts from zero again, so that what Node writes at the exit adds nothing false. */
  resumeCoverage(): void;
}

/** The `BroadcastChannel` on which threads send the helper a `Notice`. */
export const NOTICE_CHANNEL = 'heatline-notices';

/** The program has turned something of the inspector's on or off in one of its threads. */
export interface OwnUse {
  of: 'coverage' | 'debugger' | 'heap-sampler';
  isOn: boolean;
}

export interface Notice {
  thread: number;
  use: OwnUse;
  /** In shared memory. The helper sets it to 1 when the thread may go on. */
  answered: Int32Array;
}
