import { measurementOf } from '../protocol/measurements';
import type { FigureName, LineRow, Metric } from '../engine/engine';
import type { ElsewhereRow, OwnLineRow, OwnLines, Page, Selection } from '../engine/engine';
import { costText, countText, INFERRED_NOTE } from '../presentation/figure-text';
import { bytesText, lineRangeText, shareText } from '../presentation/figure-text';
import { paletteOf } from '../presentation/heat-steps';
import { plainMessage } from '../presentation/message-text';
import { hasSameSamples } from '../presentation/selected-samples';
import type { CostBalance, FileBadge, Highlights, HotLine } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { balanceText, markIfInferred, remainder } from '../presentation/shown-figure';
import { shownFigure, shownName, sumOf } from '../presentation/shown-figure';
import { scriptsOf } from './documents';
import type { ShownRun } from './painter';
import { showsWaits, waitHighlights } from './wait-highlights';

export const HOT_LINES = 25;
/** A line with less than this part of the hottest line's heat is no hot line. */
const HOT_FRACTION = 0.01;
const BADGE_SHARE = 0.01;
/**
 * The share in quarters. The editor puts a badge after the count of problems, where digits would
 * read as more of them, and a full circle as its mark of an unsaved file.
 */
const PIES = ['○', '◔', '◑', '◕'];

export function runHighlights(shown: ShownRun, wanted: FigureName): Highlights {
  if (showsWaits(shown)) {
    return waitHighlights(shown);
  }
  const { ref, run, selection } = shown;
  const overview = run.view('overview', {}, {});
  const { metrics, hasMachineCode, scripts } = overview;
  const { hasLineTotals } = measurementOf(overview, selection.metric);
  const column = wanted === 'total' && !hasLineTotals ? 'self' : wanted;
  const page = rankedLines(shown, column);
  const shares = page.rows.map((row) => shownFigure(row, column).share);
  const rows = page.rows.filter((_, rank) => shares[rank] > HOT_FRACTION * shares[0]);
  const balance = 'elsewhere' in page ? balanceOf(ref, page, rows) : null;
  const isEmpty = rows.length === 0 && !balance;
  const notes = [...run.view('cautions', selection, { figure: column }), ...page.basis.notes];
  if (isEmpty) {
    notes.unshift(...whyNoLines(shown));
  }
  const { metric } = page.basis;
  return {
    hotLines: rows.map((row) => hotLine(ref, row, column, metric)),
    balance,
    column,
    versionedFiles: scripts.filter(({ version }) => version?.number === 1).map(({ file }) => file),
    message: ref.live && isEmpty ? 'Waiting for samples…' : plainMessage(notes.join(' ')) || null,
    badges: runBadges(shown, column),
    metrics,
    hasLineTotals,
    hasMachineCode,
    isTestTime: overview.run.testTime && hasSameSamples(selection, overview.run.testTime),
  };
}

/** The filter or the range is to blame only if there are lines without it. */
function whyNoLines({ run, selection }: ShownRun): string[] {
  const { filter, metric, versions } = selection;
  const hasLines = (wider: Selection): boolean =>
    run.view('lines', wider, { limit: 0 }).rowCount > 0;
  if (hasLines(selection)) {
    return [];
  }
  if (filter && hasLines({ ...selection, filter: undefined })) {
    return ['No line matches the filter.'];
  }
  return hasLines({ metric, versions })
    ? ['No line has samples in the selected threads and time.']
    : ['No sample of this run has a line; the report has its functions.'];
}

/** The user's own lines, or those of the dependencies if the user's code has next to no heat. */
function rankedLines({ run, selection }: ShownRun, column: FigureName): OwnLines | Page<LineRow> {
  const query = { limit: HOT_LINES, sortBy: column };
  const ofProgram = run.view('lines', selection, { ...query, ofProgram: true });
  if (column === 'cost' && ofProgram.rows.every(({ category }) => category === 'own')) {
    const own = run.view('ownLines', selection, query);
    const hasCostOffLines = own.elsewhere.some(({ kind }) =>
      ['function', 'version'].includes(kind),
    );
    if (own.rows.length > 0 || (hasCostOffLines && !selection.filter)) {
      return own;
    }
  }
  return ofProgram.rows.length > 0 ? ofProgram : run.view('lines', selection, query);
}

function hotLine(
  run: RunRef,
  row: LineRow | OwnLineRow,
  column: FigureName,
  metric: Metric,
): HotLine {
  const { script, line, endLine, file, name, text = '' } = row;
  const figure = shownFigure(row, column);
  const mark = markIfInferred(row, column);
  const parts = 'costParts' in row ? row.costParts : [];
  const notes = [`${shownName(row, column)} ${costText(figure, parts)}`];
  return {
    ...{ run, script, line, endLine, file, name, text },
    lines: lineRangeText(row),
    figure: mark + figureText(figure, metric),
    notes: mark ? [...notes, INFERRED_NOTE] : notes,
    colour: `${paletteOf(metric)}Mark`,
  };
}

function figureText({ share, value }: { share: number; value: number }, metric: Metric): string {
  return metric.unit === 'bytes' ? bytesText(value) : shareText(share);
}

function balanceOf(
  run: RunRef,
  { onLines, elsewhere, basis }: OwnLines,
  listed: LineRow[],
): CostBalance {
  const costs = listed.map((row) => shownFigure(row, 'cost'));
  const rest = remainder(onLines, costs);
  return {
    onLines: balanceText(onLines),
    onOtherLines: rest && shareText(rest.share),
    elsewhere: balanceText(sumOf(elsewhere)),
    parts: withFewRows(elsewhere).map(({ name, kind, note, share, value, place }) => {
      const { script = null, file = null, line = null } = place ?? {};
      const runPlace = script === null ? null : { run, script, line };
      return {
        figure: figureText({ share, value }, basis.metric),
        name,
        kind,
        note: note && plainMessage(note),
        file,
        place: runPlace,
      };
    }),
  };
}

/** A large program can have thousands of functions without a line. */
function withFewRows(rows: ElsewhereRow[]): ElsewhereRow[] {
  const rest = rows.slice(HOT_LINES);
  if (rest.length <= 1) {
    return rows;
  }
  const name = `${countText(rest.length)} more, listed in the report`;
  return [
    ...rows.slice(0, HOT_LINES),
    { ...sumOf(rest), name, kind: 'other', note: null, place: null },
  ];
}

function runBadges({ run, selection }: ShownRun, column: FigureName): FileBadge[] {
  const { rows, basis } = run.view('groups', selection, { by: 'file' });
  return rows.flatMap((row) => {
    const script = row.script === null ? null : scriptsOf(run)[row.script];
    const { share } = shownFigure(row, column);
    if (!script?.localPath || share < BADGE_SHARE) {
      return [];
    }
    const versions = script.version ? `, in all ${script.version.count} versions` : '';
    return {
      path: script.localPath,
      badge: PIES[Math.min(Math.round(4 * share), PIES.length - 1)],
      tooltip: `${shareText(share)} of the run (${shownName(row, column)}${versions})`,
      colour: `${paletteOf(basis.metric)}Mark`,
    };
  });
}
