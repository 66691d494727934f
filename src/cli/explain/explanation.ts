/** What `heatline explain` says of a run, before it is put into words. */
import type { Basis, ElsewhereRow, Finding, NamedFigure, Overview } from '../../engine/engine';
import type { LineRow, OwnLineRow, Run, WaitRow } from '../../engine/engine';
import { NO_WAITS } from '../../presentation/wait-text';
import { versionAdvice } from '../file-versions';
import { rowCautions } from '../line-views';
import { selectionFromFlags, type SelectionFlags } from '../options';
import { nextStep, type NextStep, type Suspect } from './next-step';

const MOST_LINES = 5;
/** A line with less of the run is noise, unless no line has more. */
const LEAST_LINE_SHARE = 0.01;
const LEAST_UNPLACED_SHARE = 0.03;

export interface Explanation {
  title: string;
  overview: Overview;
  basis: Basis;
  /** How long the selected threads were idle, all together. `null` unless the metric is sampled time. */
  waitingMs: number | null;
  spending: NamedFigure[];
  /** `null` unless waits are what is explained. */
  waits: WaitRow[] | null;
  lines: OwnLineRow[];
  /** The cost of own functions that has no line. Each name ends in the reason. */
  unplaced: ElsewhereRow[];
  findings: Finding[];
  /** What is unknown or doubtful, in whole sentences. */
  cautions: string[];
  next: NextStep;
}

/** `paths` and `flags` are repeated in the command that is suggested. */
export function explanationOf(run: Run, paths: string[], flags: SelectionFlags): Explanation {
  const wanted = selectionFromFlags(run, flags);
  const overview = run.view('overview', {}, {});
  const { metrics } = overview;
  const metric = wanted.metric ?? metrics[0].name;
  // Waits are no shares of a run, so the time that was sampled beside them says where it went.
  const isOfWaits = metrics.some(({ name, isWaiting }) => isWaiting && name === metric);
  const sampled = isOfWaits ? metrics.find(({ isWaiting }) => !isWaiting)?.name : wanted.metric;
  const selection = { ...wanted, metric: sampled };
  const waits = isOfWaits ? run.view('waits', wanted, { limit: MOST_LINES }) : undefined;
  const summary = run.view('summary', selection, {});
  const { basis, rows, elsewhere } = summary.ownLines;
  const lines = rows
    .slice(0, MOST_LINES)
    .filter(({ cost }, rank) => rank === 0 || (cost?.share ?? 0) >= LEAST_LINE_SHARE);
  const unplaced = elsewhere
    .filter(({ kind, share }) => kind === 'function' && share >= LEAST_UNPLACED_SHARE)
    .slice(0, MOST_LINES);
  const isSampledTime = basis.metric.reads === 'duration' && basis.metric.addsUp === 'sampled';
  const idle = summary.states.find(({ name }) => name === 'idle');
  const waitingMs = isSampledTime ? (idle?.value ?? 0) : null;
  const cautions = [
    ...overview.warnings,
    ...(waits?.rowCount === 0 ? [NO_WAITS] : []),
    ...(waits?.basis.notes ?? []),
    ...run.view('cautions', selection, {}),
    ...basis.notes,
    ...versionAdvice(run),
    ...rowCautions(lines),
  ];
  const top = waits?.rows.length ? costliest(waits.rows, []) : costliest(rows, unplaced);
  return {
    title: run.title,
    overview,
    basis,
    waitingMs,
    spending: run.view('spending', selection, {}),
    waits: waits?.rows ?? null,
    lines,
    unplaced,
    findings: summary.findings,
    cautions: [...new Set(cautions)],
    next: nextStep({
      paths,
      run: overview.run,
      metrics,
      summary,
      isEmpty: basis.totalSamples === 0 && run.view('summary', {}, {}).basis.totalSamples === 0,
      top,
      metric: basis.metric.name,
      durationMs: overview.durationMs,
      flags,
      idleMs: overview.threads.length === 1 ? (waitingMs ?? 0) : 0,
    }),
  };
}

function costliest(lines: LineRow[], unplaced: ElsewhereRow[]): Suspect | undefined {
  const suspects = [
    ...lines.map(({ file, line, cost }) => ({
      file,
      line,
      isFunction: false,
      share: cost?.share ?? 0,
    })),
    ...unplaced.flatMap(({ place, share }) => (place ? { ...place, isFunction: true, share } : [])),
  ];
  return suspects.sort((a, b) => b.share - a.share).at(0);
}
