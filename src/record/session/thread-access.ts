/** What a recorder has a thread do, which differs by whether the thread has the preload. */
import { renewalCode } from '../probes/time/anchor';
import type { Connection } from './connection';
import { HOOKS_KEY } from '../launchers/inspector/helper-protocol';
import { runInThread } from './run-in-thread';

/** None of these rejects. Each sends its message before it returns. */
export interface ThreadAccess {
  renewAnchor(connection: Connection, generation: number): Promise<unknown>;
  /** When the recording of a thread begins. */
  enter?(connection: Connection, thread: number): Promise<unknown>;
  /** When it ends in a thread that goes on: before the debugger's last glance, and after it. */
  beginLeaving?(connection: Connection): Promise<unknown>;
  leave(connection: Connection): Promise<unknown>;
}

const HOOKS = `process[Symbol.for('${HOOKS_KEY}')]`;

export const THROUGH_PRELOAD: ThreadAccess = {
  renewAnchor: (connection, generation) =>
    runInThread(connection, renewalCode(`${HOOKS}.console`, generation)),
  beginLeaving: (connection) => runInThread(connection, `${HOOKS}.saveCoverage()`),
  leave(connection) {
    // V8 wipes the coverage when the profiler is disabled, which a disconnection also does. Doing
    // it here means that it happens before the coverage is resumed, and not after.
    connection.tell('Profiler.disable');
    return runInThread(connection, `${HOOKS}.resumeCoverage()`);
  },
};
