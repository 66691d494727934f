import type { NodeWorker } from 'node:inspector';
import { basename } from 'node:path';
import { unescape } from 'node:querystring';

/** Such as `server.js`, from `process.argv`. */
export function processName([executable, script]: string[]): string {
  return basename(script ?? executable);
}

/** Such as `worker 2 (resize.js)`. */
export function workerName(threadId: number, detail = ''): string {
  return detail ? `worker ${threadId} (${detail})` : `worker ${threadId}`;
}

/**
 * A worker's `threadId` and name, in which the name that the program gave wins over the file's.
 * Only the title has the id: `workerId` counts something else.
 */
export function identifyWorker(info: NodeWorker.WorkerInfo): { thread: number; name: string } {
  const title = /^\[?worker (\d+)\]? ?(?:WorkerThread$)?(.*)/is.exec(info.title);
  const thread = Number(title?.[1] ?? info.workerId);
  const file = info.url.startsWith('file:') ? unescape(basename(info.url)) : '';
  return { thread, name: workerName(thread, title?.[2] || file) };
}
