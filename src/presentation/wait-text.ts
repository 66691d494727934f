/** How waits and blocked stretches read, the same in the editor, the report and the CLI. */
import type { BlockRow, RelatedWait, WaitFigure, WaitRow, WaitsInARow } from '../protocol/views';
import { baseName, counted, countText, timeText } from './figure-text';

/** Before a figure that comes from a sample, or from samples alone. */
export const ESTIMATE_MARK = '≈';

/** A line whose cost is less than this part of its waits mostly waits for other own lines. */
const OWN_PART = 0.5;

/** The figures of a table of waits, in the order of its columns. */
export const WAIT_HEADINGS: Record<WaitFigure, string> = {
  costMs: 'Cost',
  waitMs: 'Waited',
  count: 'Waits',
  maxMs: 'Longest',
  openMs: 'Open',
  idleMs: 'Idle',
  heldMs: 'Held',
};

export const WAIT_FIGURES = Object.keys(WAIT_HEADINGS) as WaitFigure[];

export const WAIT_MEANINGS: Record<WaitFigure, string> = {
  waitMs: 'All of its waits added up. Waits overlap, so this can be more than the run.',
  count: 'How often it waited. An await of something that is ready is no wait.',
  maxMs: 'Its longest wait.',
  openMs: 'The time in which at least one of its waits was open.',
  idleMs: 'The part of its waits in which the thread had nothing else to do.',
  heldMs: 'The part of its waits in which other work held the event loop.',
  costMs:
    'Its waits without the time in your other async functions, whose own lines have that. A line that waits for as long as the program runs has none.',
};

export function marked({ isEstimate }: { isEstimate: boolean }, text: string): string {
  return isEstimate ? ESTIMATE_MARK + text : text;
}

/** For a figure that a sample can only fall short of, such as the longest wait. */
function markedAsLeast({ isEstimate }: WaitRow, text: string): string {
  return isEstimate ? `≥${text}` : text;
}

/** One of a row's figures, with the mark that it needs. */
export function waitFigureText(row: WaitRow, figure: WaitFigure): string {
  const text = figure === 'count' ? countText(row.count) : timeText(row[figure]);
  return figure === 'maxMs' || figure === 'openMs' ? markedAsLeast(row, text) : marked(row, text);
}

/** `600 ms in 100 waits, longest 7.2 ms`. */
export function waitsText(row: WaitRow): string {
  const total = marked(row, timeText(row.waitMs));
  if (row.count === 1) {
    return row.stillWaiting > 0 ? `still waiting after ${total}` : `${total} in 1 wait`;
  }
  const count = marked(row, counted(row.count, 'wait'));
  const open = row.stillWaiting > 0 ? `, ${countText(row.stillWaiting)} still waiting` : '';
  return `${total} in ${count}, longest ${waitFigureText(row, 'maxMs')}${open}`;
}

/** `200 waits in a row, 15 ms each`. It must not suggest that they could run together. */
export function inARowText({ count, eachMs }: WaitsInARow): string {
  return `${countText(count)} waits in a row, ${timeText(eachMs)} each`;
}

export function isMostlyFurtherIn({ costMs, waitMs, waitedFor }: WaitRow): boolean {
  return waitedFor.length > 0 && costMs < OWN_PART * waitMs;
}

/** What a table must say beside a row's figures, in a few words each. */
export function waitRemarks(row: WaitRow): string[] {
  const remarks = [
    row.isStanding && 'waits all through the run',
    !row.isStanding && row.stillWaiting > 0 && `${countText(row.stillWaiting)} still waiting`,
    !row.isStanding && row.inARow !== null && inARowText(row.inARow),
    isMostlyFurtherIn(row) && `mostly in ${row.waitedFor[0].name}`,
  ];
  return remarks.filter((remark) => remark !== false);
}

/** At the end of a line, whose gutter has its sum: `200 waits, longest 16 ms`. */
export function besideWaitText(row: WaitRow): string {
  if (row.count === 1 && row.stillWaiting > 0) {
    return row.isStanding ? 'still waiting, all through the run' : 'still waiting';
  }
  const longest = row.count > 1 ? [`longest ${waitFigureText(row, 'maxMs')}`] : [];
  const remarks = waitRemarks({ ...row, inARow: null });
  return [marked(row, counted(row.count, 'wait')), ...longest, ...remarks].join(', ');
}

/** The two parts of a line's sum, which like it can be more than the run. */
export function idleAndHeldText(row: WaitRow): string {
  const [idle, held] = [waitFigureText(row, 'idleMs'), waitFigureText(row, 'heldMs')];
  return `Of the sum, the thread was idle for ${idle}, and other work held it for ${held}.`;
}

/** `load (db.js:12)`. */
export function relatedText({ name, file, line }: Omit<RelatedWait, 'waitMs'>): string {
  return file === null ? name : `${name} (${baseName(file)}${line === null ? '' : `:${line}`})`;
}

export function blockLengthText(row: BlockRow): string {
  return marked(row, timeText(row.durationMs));
}

export const OVERLAP_NOTE =
  'Waits overlap, so they can add up to more than the run. Cost leaves out the time in your other async functions, whose own lines have that.';
export const STANDING_NOTE =
  'It waits for as long as the program runs, as an accept loop does, so it is ranked last.';
export const NO_WAITS =
  'No await or .then of your own code had to wait. Waits in callbacks and inside libraries have no line of yours.';
export const NO_BLOCKS = 'No thread went for 50 ms or more without a turn of its event loop.';
