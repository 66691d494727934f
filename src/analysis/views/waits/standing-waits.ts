/**
 * Some lines wait for as long as the program runs: an accept loop, a poller's sleep, the promise
 * that keeps a server's `main` from returning. Their sums say how long the recording was.
 */
import { NONE, type Track } from '../../../model/profile';
import type { ProfileIndex } from '../../indexes/profile-index';
import { loopAround } from './loop-around';

/** Of the thread's life. A line that was open for less has not been there all along. */
const LEAST_OPEN_PART = 0.5;
/** Of the line's sum, the part that must be from calls which never finished. */
const LEAST_UNFINISHED_PART = 0.9;

interface Tally {
  allMs: number;
  /** By the calls that were waiting here at the end. */
  unfinished: Map<number, number>;
  firstStart: number;
  hasEndedWaits: boolean;
}

/** Rows of the table of lines. */
export function standingLines(index: ProfileIndex, track: Track): Set<number> {
  const { tallies, lastEndedStart } = tallyLines(index, track);
  const lifeMs = lifeOf(index, track);
  const candidates = [...tallies].filter(([line, tally]) => {
    const sums = [...tally.unfinished.values()];
    const isUnfinished = sums.reduce((a, b) => a + b, 0) >= LEAST_UNFINISHED_PART * tally.allMs;
    const lasts = sums.some((ms) => ms >= LEAST_OPEN_PART * lifeMs);
    return isUnfinished && lasts && isEndless(index, line, tally, track);
  });
  // If nothing else went on meanwhile, the line is what the program was doing, or where it hung.
  const lines = new Set(candidates.map(([line]) => line));
  const lastOfOthers = [...lastEndedStart]
    .filter(([line]) => !lines.has(line))
    .reduce((latest, [, start]) => Math.max(latest, start), -Infinity);
  const standing = candidates.filter(([, { firstStart }]) => firstStart < lastOfOthers);
  return new Set(standing.map(([line]) => line));
}

/** A loop over a list that Stop cut short would have ended. A wait amid the work is a hung one. */
function isEndless(index: ProfileIndex, line: number, tally: Tally, track: Track): boolean {
  const loop = loopAround(index, line);
  if (loop === 'endless' || loop === 'for await') {
    return true;
  }
  if (loop === 'conditional') {
    return hasUnrelatedWork(tally, track);
  }
  return tally.hasEndedWaits ? loop !== 'counted' : isBeforeTheWork(tally, track);
}

/**
 * Tells a poller beside a server from a loop that is the program's work, such as one over pages:
 * meanwhile some wait ended that is neither the loop's nor of a function that the loop awaited.
 */
function hasUnrelatedWork({ unfinished, firstStart }: Tally, { samples }: Track): boolean {
  const { time, waits } = samples;
  if (!time || !waits) {
    return false;
  }
  const callerOf = new Map<number, number>();
  waits.innerCall.forEach((inner, row) => callerOf.set(inner, waits.call[row]));
  const outermostOf = (call: number): number => {
    const seen = new Set([call]);
    let outer = call;
    while (!unfinished.has(outer) && !seen.has(callerOf.get(outer) ?? outer)) {
      outer = callerOf.get(outer) ?? outer;
      seen.add(outer);
    }
    return outer;
  };
  return waits.call.some(
    (call, row) =>
      !waits.isOpen[row] && time[row] > firstStart && !unfinished.has(outermostOf(call)),
  );
}

function isBeforeTheWork({ firstStart, unfinished }: Tally, { samples }: Track): boolean {
  const { time, length } = samples;
  const earlyRows = Math.floor((1 - LEAST_UNFINISHED_PART) * length);
  return unfinished.size === 1 && time !== null && firstStart <= time[earlyRows];
}

function tallyLines(
  index: ProfileIndex,
  { samples }: Track,
): { tallies: Map<number, Tally>; lastEndedStart: Map<number, number> } {
  const { stack, time, waits, length } = samples;
  const { ofStack } = index.lines();
  const tallies = new Map<number, Tally>();
  const lastEndedStart = new Map<number, number>();
  for (let row = 0; waits && row < length; row++) {
    const line = ofStack[stack[row]];
    if (waits.isOpen[row] && line !== NONE) {
      const empty = { allMs: 0, unfinished: new Map(), firstStart: Infinity, hasEndedWaits: false };
      const tally: Tally = tallies.get(line) ?? empty;
      tallies.set(line, tally);
      tally.unfinished.set(waits.call[row], 0);
    }
  }
  for (let row = 0; waits && time && tallies.size > 0 && row < length; row++) {
    const line = ofStack[stack[row]];
    const tally = tallies.get(line);
    if (!waits.isOpen[row]) {
      lastEndedStart.set(line, time[row]);
    }
    if (tally) {
      const soFar = tally.unfinished.get(waits.call[row]);
      if (soFar !== undefined) {
        tally.unfinished.set(waits.call[row], soFar + waits.duration[row]);
      }
      tally.allMs += waits.duration[row];
      tally.firstStart = Math.min(tally.firstStart, time[row]);
      tally.hasEndedWaits ||= !waits.isOpen[row];
    }
  }
  return { tallies, lastEndedStart };
}

/** From the thread's first wait, so that a slow start does not count. */
function lifeOf({ profile }: ProfileIndex, { samples }: Track): number {
  const { time, waits } = samples;
  const row = waits?.isOpen.indexOf(1) ?? NONE;
  return time && waits && row !== NONE
    ? time[row] + waits.duration[row] - time[0]
    : profile.endTime - profile.startTime;
}
