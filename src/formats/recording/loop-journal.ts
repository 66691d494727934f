/** What `heatline-loop-preload.js` writes for a thread: one JSON entry a line. */

export const LOOP_SUFFIX = '.loop';

/** The time from one turn of the event loop to the next, and how much of it the loop was idle. */
export type LoopEntry = [startSince1970: number, durationMs: number, idleMs: number];
