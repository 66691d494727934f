import type { Change, Comparison, ComparisonOptions, Run } from '../engine/engine';
import { changeText, INFERRED_NOTE, lineRangeText } from '../presentation/figure-text';
import { markIfInferred } from '../presentation/shown-figure';
import { adviceOf, verdictWord } from '../presentation/verdict-text';
import { measurementOf } from '../protocol/measurements';
import type { FileBadge, Highlights, HotLine } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { compactDifference, spanOf } from './comparison-painter';
import { scriptsOf } from './documents';
import { HOT_LINES } from './highlights';

function colourOf({ difference }: Change): string {
  return difference > 0 ? 'heatMark' : 'fasterMark';
}

/** `ref` and `run` are the first current run. */
export function comparisonHighlights(
  ref: RunRef,
  run: Run,
  comparison: Comparison,
  options: ComparisonOptions,
): Highlights {
  const lines = comparison.view('table', options, { table: 'lines', changedOnly: true });
  const files = comparison.view('table', options, { table: 'files', changedOnly: true });
  const hotLines = lines.rows.flatMap((row): HotLine[] => {
    const { script = null, file = null } = row.headPlace ?? {};
    const span = spanOf(row.headPlace);
    const { name, text = '' } = row;
    const figure = compactDifference(row, lines.summary);
    const colour = colourOf(row);
    if (script === null || file === null || !span) {
      return [];
    }
    const inferred = markIfInferred(row, lines.summary.column) ? [INFERRED_NOTE] : [];
    const notes = [
      `${changeText(row, lines.summary)} · ${verdictWord(row, lines.summary)}`,
      ...inferred,
    ];
    const place = { run: ref, script, file, ...span, lines: lineRangeText(span) };
    return [{ ...place, name, text, figure, notes, colour }];
  });
  const badges = files.rows.flatMap((row): FileBadge[] => {
    const script = row.headPlace?.script ?? null;
    const path = script === null ? null : scriptsOf(run)[script].localPath;
    const colour = colourOf(row);
    const badge = row.difference > 0 ? '+' : '−';
    return path === null ? [] : [{ path, badge, tooltip: changeText(row, files.summary), colour }];
  });
  const { headline, withheld } = lines.summary;
  const isEmpty = hotLines.length === 0 && withheld.length === 0;
  const noLines = isEmpty ? ['No line was shown to have changed.'] : [];
  return {
    hotLines: hotLines.slice(0, HOT_LINES),
    balance: null,
    column: lines.summary.column,
    versionedFiles: [],
    message: [headline, ...adviceOf(lines.summary), ...noLines].join(' '),
    badges,
    metrics: lines.summary.metrics,
    hasLineTotals: measurementOf(run.view('overview', {}, {}), lines.summary.metric.name)
      .hasLineTotals,
    hasMachineCode: false,
  };
}
