import * as v from 'valibot';
import { parseJsonAs } from './parse-json';

/**
 * A log does not say whose it is. So the preload compiles an empty script whose name is this
 * prefix and a `ThreadMark` as JSON, and V8 writes that name into the thread's own log.
 */
export const THREAD_MARK_PREFIX = 'heatline:thread ';

const ThreadMarkSchema = v.object({
  name: v.string(),
  process: v.string(),
  pid: v.number(),
  /** The real path of the module that the thread was started with. */
  entry: v.optional(v.string()),
  /** Node's `threadId`. */
  thread: v.optional(v.number()),
  /** The kernel's id of the thread, on Linux. */
  tid: v.optional(v.number()),
  /** `process.hrtime` in milliseconds, just before the mark was made. */
  monotonicTime: v.number(),
  /** A package manager or the like, which is there only to start the program. */
  isStarter: v.boolean(),
  nodeVersion: v.string(),
  nodeFlags: v.array(v.string()),
});

export type ThreadMark = v.InferOutput<typeof ThreadMarkSchema>;

export function parseThreadMark(scriptName: string): ThreadMark | undefined {
  if (!scriptName.startsWith(THREAD_MARK_PREFIX)) {
    return undefined;
  }
  return parseJsonAs(ThreadMarkSchema, scriptName.slice(THREAD_MARK_PREFIX.length));
}
