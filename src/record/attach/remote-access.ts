/** What attaching has the threads of a process do, which has no preload of Heatline's. */
import { MAIN_THREAD } from '../../formats/recording/journal';
import { renewalCode } from '../probes/time/anchor';
import type { Connection } from '../session/connection';
import { bypassInspector } from '../session/console-bypass';
import { runInThread } from '../session/run-in-thread';
import type { ThreadAccess } from '../session/thread-access';

const UNDO = `process[Symbol.for('heatline.restoreConsole')]`;
const BYPASS_CONSOLE = `void (${UNDO} ??= (${String(bypassInspector)})(require('node:console'), require('node:util')))`;
const RESTORE_CONSOLE = `${UNDO}?.(); delete ${UNDO}`;

/** `wasOpened`: the inspector was closed until now, so no debugger expects the program's logs. */
export function remoteAccess({ wasOpened }: { wasOpened: boolean }): ThreadAccess {
  const run = (connection: Connection, code: string): Promise<unknown> =>
    runInThread(connection, code, { mayRequire: true });
  return {
    renewAnchor: (connection, generation) =>
      run(connection, renewalCode(`require('node:inspector').console`, generation)),
    enter: (connection, thread) =>
      wasOpened || thread !== MAIN_THREAD ? run(connection, BYPASS_CONSOLE) : Promise.resolve(),
    leave(connection) {
      connection.tell('Runtime.discardConsoleEntries');
      return runInThread(connection, RESTORE_CONSOLE);
    },
  };
}
