/** `--view waits` and `--view blocks`. */
import type { BlockPart, BlockRow, RelatedWait, WaitFigure, WaitRow } from '../engine/engine';
import { counted, countText, timeText } from '../presentation/figure-text';
import {
  blockLengthText,
  NO_BLOCKS,
  NO_WAITS,
  WAIT_FIGURES,
  WAIT_HEADINGS,
  waitFigureText,
  waitRemarks,
} from '../presentation/wait-text';
import { versionAdvice } from './file-versions';
import { relativePlace, type TextColumn } from './output';
import { identityIn, placeColumn, type ReportView } from './report-columns';

const SOURCE_WIDTH = 40;

/** The clocks give microseconds. */
function rounded(ms: number): number {
  return Math.round(1000 * ms) / 1000;
}

function figureColumn(figure: WaitFigure): TextColumn<WaitRow> {
  const heading = WAIT_HEADINGS[figure].toLowerCase();
  return { heading, isFigure: true, cell: (row) => waitFigureText(row, figure) };
}

function relatedJson({ name, file, line, waitMs }: RelatedWait): object {
  return { name, file, line, waitMs: rounded(waitMs) };
}

function waitJson(row: WaitRow): object {
  const { inARow } = row;
  return {
    waitMs: rounded(row.waitMs),
    count: row.count,
    maxMs: rounded(row.maxMs),
    openMs: rounded(row.openMs),
    idleMs: rounded(row.idleMs),
    heldMs: rounded(row.heldMs),
    costMs: rounded(row.costMs),
    stillWaiting: row.stillWaiting,
    stillWaitingMs: rounded(row.stillWaitingMs),
    standing: row.isStanding,
    estimated: row.isEstimate,
    inARow: inARow && { count: inARow.count, eachMs: rounded(inARow.eachMs), calls: inARow.calls },
    waitedFor: row.waitedFor.map(relatedJson),
    awaitedBy: row.awaitedBy.map(relatedJson),
  };
}

export const waits: ReportView = ({ run, selection, limit, sortBy }, print) => {
  const order = sortBy === 'total' ? 'waitMs' : 'costMs';
  const page = run.view('waits', selection, { limit, sortBy: order });
  const { durationMs } = run.view('overview', {}, {});
  const identity = identityIn(run);
  print({
    page,
    heading: `${counted(page.basis.totalSamples ?? 0, 'wait')} in a run of ${timeText(durationMs)}. Waits overlap, so they can add up to more than the run.`,
    json: (row) => ({ ...identity(row), ...waitJson(row) }),
    columns: [
      ...WAIT_FIGURES.map(figureColumn),
      placeColumn(run),
      { heading: 'source', cell: ({ text = '' }) => text.slice(0, SOURCE_WIDTH) },
      { heading: 'note', cell: (row) => waitRemarks(row).join('; ') },
    ],
    cautions: [
      ...(page.rowCount === 0 && !selection.filter ? [NO_WAITS] : []),
      ...versionAdvice(run),
    ],
  });
};

function partText(part: BlockPart): string {
  return `${part.line === null ? part.name : relativePlace(part)} ${timeText(part.ms)}`;
}

function blockJson(row: BlockRow): object {
  return {
    thread: row.threadName,
    fromMs: rounded(row.fromMs),
    toMs: rounded(row.toMs),
    durationMs: rounded(row.durationMs),
    estimated: row.isEstimate,
    heldBy: row.heldBy.map(({ name, file, line, ms }) => ({ name, file, line, ms: rounded(ms) })),
  };
}

export const blocks: ReportView = ({ run, selection, limit }, print) => {
  const page = run.view('blocks', selection, { limit });
  print({
    page,
    heading:
      page.rowCount > 0 ? 'The longest stretches without a turn of the event loop:' : NO_BLOCKS,
    json: blockJson,
    columns: [
      { heading: 'blocked', isFigure: true, cell: blockLengthText },
      { heading: 'from', isFigure: true, cell: ({ fromMs }) => `${countText(fromMs)} ms` },
      { heading: 'thread', cell: ({ threadName }) => threadName },
      { heading: 'held by', cell: ({ heldBy }) => heldBy.map(partText).join(', ') },
    ],
  });
};
