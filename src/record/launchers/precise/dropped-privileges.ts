import { chmodSync, chownSync, constants } from 'node:fs';
import { mayAccess } from '../../may-access';
import { attempt } from '../../attempt';
import { processName } from '../../command/thread-names';
import { intercept } from '../../wrap-method';
import { logEvent } from './log-event';

/** The group may add files, and cannot replace those that are there. */
const OPEN_TO_GROUP = 0o1770;

/**
 * A thread keeps its open log when the program drops its privileges, but workers and children that
 * start afterwards must create theirs. So the folder is opened to the program's group beforehand.
 */
export function followDroppedPrivileges(folder: string): void {
  for (const name of ['setuid', 'seteuid']) {
    intercept(process, name, (call) => {
      attempt(() => openToGroup(folder));
      const result = call();
      warnIfLockedOut(folder);
      return result;
    });
  }
}

function openToGroup(folder: string): void {
  if (process.geteuid?.() === 0) {
    chownSync(folder, -1, process.getegid?.() ?? -1);
    chmodSync(folder, OPEN_TO_GROUP);
  }
}

function warnIfLockedOut(folder: string): void {
  if (!mayAccess(folder, constants.W_OK)) {
    logEvent({
      type: 'warning',
      sentence: `${processName(process.argv)} dropped its privileges and lost the right to write in the temporary folder, so any worker or process that it started afterwards is not in this run; set TMPDIR to a folder that it may enter, such as /tmp.`,
    });
  }
}
