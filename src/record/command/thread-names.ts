import type { NodeWorker } from 'node:inspector';
import { createRequire } from 'node:module';
import { basename, isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import type { ThreadFacts } from '../../formats/recording/journal';
import { attempt } from '../attempt';
import { programArguments } from './starters';

/** The real path of the script in `process.argv`, if that names a file. */
export function entryOf(argv: string[]): string | undefined {
  const [, script] = programArguments(argv);
  // Node makes a script's path absolute. Anything else is an argument of `node -e`.
  return script && isAbsolute(script) ? moduleAt(script) : undefined;
}

/** As Node finds it: `node .` and `node server` name no file themselves. */
function moduleAt(path: string): string | undefined {
  return attempt(() => createRequire(path).resolve(path));
}

/** Such as `server.js`, from `process.argv`. */
export function processName(argv: string[]): string {
  const [executable, script] = programArguments(argv);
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
export function identifyWorker(info: NodeWorker.WorkerInfo): ThreadFacts {
  const title = /^\[?worker (\d+)\]? ?(?:WorkerThread$)?(.*)/is.exec(info.title);
  const thread = Number(title?.[1] ?? info.workerId);
  const file = info.url.startsWith('file:') ? unescape(basename(info.url)) : '';
  const entry = attempt(() => moduleAt(fileURLToPath(info.url)));
  return { thread, name: workerName(thread, title?.[2] || file), entry };
}
