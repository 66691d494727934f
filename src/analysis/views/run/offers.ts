/** What this run suggests measuring next. */
import type { MeasureName } from '../../../catalog/measures';
import { CATEGORIES } from '../../../model/categories';
import { TIME_METRIC } from '../../../model/profile';
import { hasWaits } from '../../../model/waits';
import type { Slice } from '../../slice/slice';
import type { Offer, OwnLines } from '../../view-types';

/** In a shorter time, the idle part is that of Node's own start. */
const SHORTEST_IDLE_MS = 250;
const MOSTLY = 0.5;
const LITTLE_ON_LINES = 0.2;
const AWAIT = /\bawait\b/;
const MUCH_GARBAGE_COLLECTION = 0.15;
/** A few samples of a short run can make any share. */
const SHORTEST_COLLECTING_MS = 20;

/** Each gives its reason as a whole sentence, if there is one. */
const REASONS: [MeasureName, (slice: Slice, ownLines: OwnLines) => string | undefined][] = [
  ['allocations', whyAllocations],
  ['waits', whyWaits],
];

export function offersOf(slice: Slice, ownLines: OwnLines): Offer[] {
  return REASONS.flatMap(([measure, reason]) => {
    const sentence = reason(slice, ownLines);
    return sentence === undefined ? [] : { measure, sentence };
  });
}

function whyAllocations(slice: Slice): string | undefined {
  if (slice.metric.name !== TIME_METRIC.name) {
    return undefined;
  }
  const { values } = slice.functions.grouped(slice.index.categories(), CATEGORIES.length);
  const collectingMs = values[CATEGORIES.indexOf('gc')];
  const share = slice.shareOf(collectingMs);
  return share > MUCH_GARBAGE_COLLECTION && collectingMs >= SHORTEST_COLLECTING_MS
    ? `Garbage collection took ${Math.round(100 * share)}% of this time. The lines that allocate the most are its cause.`
    : undefined;
}

function whyWaits(slice: Slice, ownLines: OwnLines): string | undefined {
  const { profile, metric, knows } = slice;
  if (metric.name !== TIME_METRIC.name || !knows.time || profile.measurements.some(hasWaits)) {
    return undefined;
  }
  return idleReason(slice) ?? detachedWorkReason(ownLines);
}

/** What a library does after its own first `await` has none of the user's lines on its stack. */
function detachedWorkReason({ rows, elsewhere, onLines }: OwnLines): string | undefined {
  const inPackages = elsewhere.filter(({ kind }) => kind === 'package');
  const share = inPackages.reduce((sum, row) => sum + row.share, 0);
  const awaits = rows.some(({ text = '' }) => AWAIT.test(text));
  return awaits && share > MOSTLY && onLines.share < LITTLE_ON_LINES
    ? `Packages took ${Math.round(100 * share)}% of this time under none of your lines. Where they work for an await of yours, its wait holds that work.`
    : undefined;
}

/** It goes by the clock, so that idle workers beside a busy thread do not count as waiting. */
function idleReason({ profile, selection, busy, idle }: Slice): string | undefined {
  const { fromMs = 0, toMs = Infinity } = selection;
  const elapsedMs = Math.min(toMs, profile.endTime - profile.startTime) - Math.max(fromMs, 0);
  const idleMs = Math.min(idle.value, elapsedMs - busy.value);
  if (idleMs < SHORTEST_IDLE_MS || idleMs <= MOSTLY * elapsedMs) {
    return undefined;
  }
  const percent = Math.floor((100 * idleMs) / elapsedMs);
  return `The program was idle for ${percent}% of this time, and these figures leave that out. If it is slow, it is waiting.`;
}
