import type { WaitRow } from '../engine/engine';
import { lineRangeText, timeText } from '../presentation/figure-text';
import { plainMessage } from '../presentation/message-text';
import { isMostlyFurtherIn, NO_WAITS, waitFigureText } from '../presentation/wait-text';
import { waitRemarks, waitsText } from '../presentation/wait-text';
import { measurementOf } from '../protocol/measurements';
import type { FileBadge, Highlights, HotLine } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { scriptsOf } from './documents';
import type { ShownRun } from './painter';

const HOT_LINES = 25;
/** A line that waited less than this part of the largest cost is no hot line. */
const HOT_FRACTION = 0.01;
const BADGE_FRACTION = 0.1;

export function showsWaits({ run, selection }: ShownRun): boolean {
  const { metrics } = measurementOf(run.view('overview', {}, {}), selection.metric);
  return metrics.some(({ isWaiting }) => isWaiting);
}

export function waitHighlights(shown: ShownRun): Highlights {
  const { ref, run, selection } = shown;
  const { metrics, scripts } = run.view('overview', {}, {});
  const { rows, basis, largestCostMs } = run.view('waits', selection, {});
  const hot = rows.filter(({ waitMs }) => waitMs > HOT_FRACTION * largestCostMs);
  const notes = rows.length > 0 ? basis.notes : [whyNone(shown), ...basis.notes];
  return {
    hotLines: hot.slice(0, HOT_LINES).map((row) => hotLine(ref, row)),
    balance: null,
    column: null,
    versionedFiles: scripts.filter(({ version }) => version?.number === 1).map(({ file }) => file),
    message: plainMessage(notes.join(' ')) || null,
    badges: badgesOf(shown, rows, largestCostMs),
    metrics,
    hasLineTotals: false,
    hasMachineCode: false,
  };
}

function whyNone({ ref, run, selection: { versions } }: ShownRun): string {
  if (run.view('waits', { versions }, { limit: 0 }).rowCount > 0) {
    return 'No wait is in the selected threads and time and matches the filter.';
  }
  return ref.live ? 'No await of yours has waited yet…' : NO_WAITS;
}

function hotLine(run: RunRef, row: WaitRow): HotLine {
  const { script, line, endLine, file, name, text = '' } = row;
  const remarks = waitRemarks(row);
  // These are listed below lines with smaller figures, which needs a reason in plain sight.
  const isCold = row.isStanding || isMostlyFurtherIn(row);
  const isExplained = isCold || row.stillWaiting > 0;
  return {
    ...{ run, script, line, endLine, file, name },
    text: isExplained ? remarks.join(', ') : text,
    lines: lineRangeText(row),
    figure: waitFigureText(row, 'waitMs'),
    notes: [waitsText(row), ...remarks],
    colour: isCold ? null : 'heatMark',
  };
}

function badgesOf({ run }: ShownRun, rows: WaitRow[], largestCostMs: number): FileBadge[] {
  const costs = new Map<number, number>();
  rows.forEach(({ script, costMs }) => costs.set(script, (costs.get(script) ?? 0) + costMs));
  return [...costs].flatMap(([script, ms]) => {
    const path = scriptsOf(run)[script].localPath;
    const badge = { badge: '◷', tooltip: `${timeText(ms)} of waiting`, colour: 'heatMark' };
    return path !== null && ms > BADGE_FRACTION * largestCostMs ? { path, ...badge } : [];
  });
}
