/**
 * The inspector collector writes a journal for each process: one JSON entry a line, only ever
 * appended, so that whatever ends the process leaves every finished line readable.
 */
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
}

/** `thread` and `scriptId` are Node's and V8's. A script may come after its first samples. */
export type JournalEntry =
  | ({ type: 'process' } & ProcessFacts)
  | { type: 'thread'; thread: number; name: string }
  | ScriptEntry
  | ChunkEntry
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
