/** What the waits probe writes for a thread: one JSON entry a line, only ever appended. */

export const WAITS_SUFFIX = '.waits';

/** Where a wait began, as it ran. Lines and columns count from 1. */
export interface WaitSite {
  url: string;
  /** V8's SHA-256 of the script's text. */
  hash: string;
  line: number;
  column: number;
  functionName: string;
  functionLine: number;
  functionColumn: number;
}

/** Times are whole microseconds on the thread's clock. Ids count from 1 in each thread. */
export type OpenWait = [
  id: number,
  site: number,
  call: number,
  start: number,
  /** How long the event loop had been idle by `start`. */
  idleBefore: number,
];

export type EndedWait = [
  ...OpenWait,
  duration: number,
  idle: number,
  /** How many waits it stands for. 0 takes back one that was reported as open. */
  weight: number,
  innerCall: number,
  inner: number,
];

export type WaitsEntry =
  /** The first entry: where the thread's clock starts, in milliseconds since 1970. */
  | { type: 'clock'; origin: number }
  /** The file of the next site as it is on the disk. Its hash tells whether it is what ran. */
  | { type: 'file'; text: string }
  /** Sites are numbered from 0 in the order of these entries. */
  | ({ type: 'site' } & WaitSite)
  /** `at` and `idle` are the clock and the loop's idle time as it is written. */
  | { type: 'waits'; at: number; idle: number; ended: EndedWait[]; open: OpenWait[] }
  /** From `since` on, not every wait was looked at. A later entry replaces an earlier. */
  | { type: 'sampled'; since: number; oneIn: number; longestMissed: number }
  /** The hooks themselves are a notable part of the thread's work. */
  | { type: 'busy'; promisesPerSecond: number };
