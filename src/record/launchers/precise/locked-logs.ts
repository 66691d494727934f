/**
 * On Windows no one can open or remove a log while V8 has it open, nor while any process lives that
 * inherited it. So a process that outlives the command locks its own log and its ancestors'.
 */
import { join } from 'node:path';

/** The recorder leaves this file to tell such a process to stop logging. */
export function endMarkIn(folder: string): string {
  return join(folder, 'ended');
}

export function explainLockedLogs(folder: string): string {
  return `The command left a process running, and Windows locks V8's logs until that ends, so their samples are missing; end it, then save the whole run with: heatline recover "${folder}"`;
}
