/** A stretch without a turn of the event loop counts as blocking it from this length on. */
export const SHORTEST_BLOCK_MS = 50;

/** What was seen of a thread's event loop. Times are on the samples' clock. */
export interface EventLoop {
  /** The turns that may have worked for `SHORTEST_BLOCK_MS`. Each includes its wait for events. */
  longTurns: { start: number; end: number }[];
  /** The end of the last turn that was noted, or 0. Any later ones did little work. */
  lastTurn: number;
}
