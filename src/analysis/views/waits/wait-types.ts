/** What the views of waits and of a blocked event loop give. */
import type { ThreadIndex } from '../../../model/profile';
import type { Page, PageQuery, SourcePlace } from '../figure-types';
import type { LineRow } from '../lines/line-types';

/** The longest run of one call's waits at the same `await`. */
export interface WaitsInARow {
  count: number;
  /** The mean of that run. */
  eachMs: number;
  /** How many calls had such a run. */
  calls: number;
  /** False where the loop is meant to wait, as `for await` is, or loses next to no time. */
  isNotable: boolean;
}

export interface RelatedWait extends SourcePlace {
  name: string;
  waitMs: number;
}

/** Its `cost` is `costMs` as a figure, whose share is of all lines' and never of the run. */
export interface WaitRow extends LineRow {
  /** The sum of its waits, those that are still open included. */
  waitMs: number;
  count: number;
  maxMs: number;
  /** The time in which at least one of them was open. It cannot be more than the run. */
  openMs: number;
  /** `waitMs` in two parts: the thread had nothing to do, or other work held its event loop. */
  idleMs: number;
  heldMs: number;
  /** `waitMs` without the time in own async functions, which have waits of their own. */
  costMs: number;
  /** The waits that had not ended when the recording did, and their sum up to then. */
  stillWaiting: number;
  stillWaitingMs: number;
  /** It waits for as long as the program runs, as an accept loop does, and so has no cost. */
  isStanding: boolean;
  /** Its thread's waits were sampled, so the sums are estimates and the longest may be missing. */
  isEstimate: boolean;
  inARow: WaitsInARow | null;
  /** The own functions that it waited for, and the lines that waited for its function. */
  waitedFor: RelatedWait[];
  awaitedBy: RelatedWait[];
}

export type WaitFigure = 'costMs' | 'waitMs' | 'count' | 'maxMs' | 'openMs' | 'idleMs' | 'heldMs';

export interface WaitsQuery extends PageQuery {
  /** `costMs` if absent. Standing lines come last in that order. */
  sortBy?: WaitFigure | 'file';
  reversed?: boolean;
  /** Only this script's lines. */
  script?: number;
}

export interface Waits extends Page<WaitRow> {
  /** The largest cost of any line, which the colours are proportional to. */
  largestCostMs: number;
}

export interface BlockPart extends SourcePlace {
  /** The function. Without a line, the package or the kind of work. */
  name: string;
  text?: string;
  ms: number;
}

/** A stretch in which a thread's event loop did not turn. */
export interface BlockRow {
  thread: ThreadIndex;
  threadName: string;
  /** From the start of the run. */
  fromMs: number;
  toMs: number;
  durationMs: number;
  /** The loop was not watched, so this may be many callbacks with no idle sample between them. */
  isEstimate: boolean;
  /** What held the loop, the largest part first. */
  heldBy: BlockPart[];
}
