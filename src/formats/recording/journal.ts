/**
 * The inspector's sessions write a journal for each process: one JSON entry a line, only ever
 * appended, so that whatever ends the process leaves every finished line readable.
 */
import type { MemoryUse } from '../../model/profile';
import type { PackedHeap } from './memory/packed-heap';
import type { PackedProfile } from './packed-profile';

/** A journal is named `START_TIME-PID.journal`, so that names sort in the order of starting. */
export const JOURNAL_SUFFIX = '.journal';
/** Beside a journal that could not be continued lies an empty `JOURNAL.ERROR_CODE.failed`. */
export const FAILURE_SUFFIX = '.failed';

export interface ProcessFacts {
  pid: number;
  /** Such as `server.js`. */
  name: string;
  nodeVersion: string;
  nodeFlags: string[];
  /** The real path of the main thread's module. */
  entry?: string;
  /** It hands over its samples only at its end or at Stop, not chunk by chunk. */
  holdsSamples?: boolean;
}

export interface ThreadFacts {
  thread: number;
  name: string;
  /** The real path of a worker's module. */
  entry?: string;
}

export const MAIN_THREAD = 0;

/**
 * `thread` and `scriptId` are Node's and V8's. A script may come after its first samples, and may
 * come again with a better text. An empty text says that the file is not what ran.
 */
export type JournalEntry =
  | ({ type: 'process' } & ProcessFacts)
  | ({ type: 'thread' } & ThreadFacts)
  /** Added to a time of V8's, it gives the time since 1970. It comes before the first chunk. */
  | { type: 'clock'; offsetMicroseconds: number }
  | ScriptEntry
  | ChunkEntry
  | HeapEntry
  | { type: 'memory'; thread: number; use: MemoryUse }
  | { type: 'warning'; sentence: string }
  | { type: 'end' };

export interface ScriptEntry {
  type: 'script';
  thread: number;
  scriptId: string;
  url: string;
  text?: string;
  sourceMapUrl?: string;
}

export interface ChunkEntry {
  type: 'chunk';
  thread: number;
  /** The title, if this is a whole `console.profile` region and not the thread's next chunk. */
  region?: string;
  profile: PackedProfile;
}

/** What was allocated since the reading before, or all that is alive, as the measure has it. */
export interface HeapEntry {
  type: 'heap';
  thread: number;
  /** When the reading before was taken, and when this one was: in milliseconds since 1970. */
  since: number;
  time: number;
  intervalBytes: number;
  heap: PackedHeap;
}
