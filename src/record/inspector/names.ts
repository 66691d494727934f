import type { NodeWorker } from 'node:inspector';
import { basename } from 'node:path';
import { unescape } from 'node:querystring';

/** Such as `server.js`, from `process.argv`. */
export function processName([executable, script]: string[]): string {
  return basename(script ?? executable);
}

/** Such as `worker 2 (resize.js)`. The name that the program gave wins over the file's. */
export function workerName({ workerId, title, url }: NodeWorker.WorkerInfo): string {
  const givenName = title.replace(/^(\[worker \d+\]|Worker \d+) ?(WorkerThread$)?/, '');
  const file = url.startsWith('file:') ? unescape(basename(url)) : '';
  const detail = givenName || file;
  return detail ? `worker ${workerId} (${detail})` : `worker ${workerId}`;
}
