import type { Comparison, ComparisonOptions, Run, Selection } from '../engine/engine';
import { changeText, shareText } from '../protocol/figure-text';
import type { FileBadge, Highlights, HotLine, ServerSettings } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { compactDifference, directionOf } from './comparison-painter';
import { scriptsOf } from './documents';

const HOT_LINES = 25;
/** A line with less than this part of the hottest line's heat is no hot line. */
const HOT_FRACTION = 0.01;
const BADGE_SHARE = 0.01;

export function runHighlights(
  ref: RunRef,
  run: Run,
  selection: Selection,
  settings: ServerSettings,
): Highlights {
  const { knows, metrics, hasMachineCode } = run.view('overview', {}, {});
  const hasLineTotals = knows.stacks && knows.positions === 'every-frame';
  const column = hasLineTotals ? settings.column : 'self';
  const query = { limit: HOT_LINES, sortBy: column };
  const own = run.view('lines', selection, { ...query, ofProgram: true });
  const page = own.rows.length > 0 ? own : run.view('lines', selection, query);
  const least = HOT_FRACTION * (page.rows.at(0)?.[column]?.share ?? 0);
  const hotLines = page.rows.flatMap(
    ({ script, line, file, name, text = '', ...row }): HotLine[] => {
      const { share } = row[column] ?? row.self;
      const figure = shareText(share);
      return share > least
        ? [{ run: ref, script, line, file, name, text, figure, colour: 'heatMark' }]
        : [];
    },
  );
  const notes = [...run.view('cautions', selection, {}), ...page.basis.notes];
  if (notes.length === 0 && hotLines.length === 0) {
    notes.push('No line has samples in this selection; see the functions in the report.');
  }
  return {
    hotLines,
    message: ref.live && hotLines.length === 0 ? 'Waiting for samples…' : notes.join(' ') || null,
    badges: runBadges(run, selection),
    metrics,
    hasLineTotals,
    hasMachineCode,
  };
}

function runBadges(run: Run, selection: Selection): FileBadge[] {
  return run.view('groups', selection, { by: 'file' }).rows.flatMap(({ script, self }) => {
    const path = script === null ? null : scriptsOf(run)[script].localPath;
    if (path === null || self.share < BADGE_SHARE) {
      return [];
    }
    return {
      path,
      // A badge has room for two characters.
      badge: `${Math.min(Math.round(100 * self.share), 99)}%`.slice(0, 2),
      tooltip: `${shareText(self.share)} of the run`,
      colour: 'heatMark',
    };
  });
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
  const colours = { slower: 'heatMark', faster: 'fasterMark' };
  const hotLines = lines.rows.flatMap((row): HotLine[] => {
    const { script = null, line = null, file = null } = row.headPlace ?? {};
    const { name, text = '' } = row;
    const figure = compactDifference(row, lines.summary);
    const colour = colours[directionOf(row) ?? 'slower'];
    return script === null || file === null
      ? []
      : [{ run: ref, script, line, file, name, text, figure, colour }];
  });
  const badges = files.rows.flatMap((row): FileBadge[] => {
    const script = row.headPlace?.script ?? null;
    const path = script === null ? null : scriptsOf(run)[script].localPath;
    const colour = colours[directionOf(row) ?? 'slower'];
    const badge = row.difference > 0 ? '+' : '−';
    return path === null ? [] : [{ path, badge, tooltip: changeText(row, files.summary), colour }];
  });
  const noLines = hotLines.length === 0 ? ' No line changed by more than the noise.' : '';
  return {
    hotLines: hotLines.slice(0, HOT_LINES),
    message: lines.summary.headline + noLines,
    badges,
    metrics: lines.summary.metrics,
    hasLineTotals: false,
    hasMachineCode: false,
  };
}
