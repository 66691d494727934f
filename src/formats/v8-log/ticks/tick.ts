import { VmState } from '../../../model/profile';
import type { LogRecord } from '../records/log-record';
import type { TickState, V8Dialect } from '../v8-versions';

export interface Tick {
  /** 0 if V8 could not walk the stack. */
  pc: number;
  time: number;
  state: TickState;
  /** The embedder's C++ function that was running, or 0. */
  callback: number;
  /** Return addresses, innermost first. */
  callers: number[];
}

/** Takes a thread's ticks in a run that does not measure time. */
export interface TickListener {
  onTick(tick: Tick): void;
  /** Called after each read of the log. */
  settle(): Promise<void>;
  /** Called after the last. */
  end(): void;
}

/** `origin` is added to the log's time. */
export function parseTick(record: LogRecord, dialect: V8Dialect, origin: number): Tick {
  const pc = record.address();
  const time = origin + record.integer() / 1000;
  const isInCallback = record.integer() === 1;
  const callbackOrTopOfStack = record.address();
  const state = dialect.states[record.integer()] ?? VmState.Other;
  record.skipIf('overflow');
  const callers: number[] = [];
  while (record.hasMore) {
    callers.push(record.address());
  }
  return { pc, time, state, callback: isInCallback ? callbackOrTopOfStack : 0, callers };
}
