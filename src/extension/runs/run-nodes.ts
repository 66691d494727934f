/** The rows of the Runs view, which its commands are called with. */
import * as vscode from 'vscode';
import { counted, timeText } from '../../protocol/figure-text';
import type { RunRef } from '../../protocol/runs';
import type { Selection } from '../../protocol/views';
import { detailsOf, runsOf, type RunEntry } from './run-entry';

export class RunNode {
  constructor(
    /** A `repeat` is one run of a repeated launch. */
    readonly kind: 'entry' | 'repeat' | 'region',
    readonly entry: RunEntry,
    /** All the runs that the row stands for. The first is the one that it shows. */
    readonly runs: RunRef[],
    readonly label: string,
    readonly description: string,
    readonly selection: Selection = {},
  ) {}
}

export function entryNode(entry: RunEntry): RunNode {
  const runs = runsOf(entry);
  const collector = entry.collector === 'inspector' ? undefined : entry.collector;
  const failure = entry.failedWith && `exit code ${entry.failedWith}`;
  const parts = [startText(entry.startedAt), lengthText(entry, runs), collector, failure];
  return new RunNode('entry', entry, runs, entry.title, parts.filter(Boolean).join(' · '));
}

export function childNodes({ kind, entry, runs }: RunNode): RunNode[] {
  if (kind === 'region') {
    return [];
  }
  if (runs.length > 1) {
    return runs.map(
      (run, index) =>
        new RunNode('repeat', entry, [run], `Run ${index + 1}`, lengthText(entry, [run])),
    );
  }
  return (detailsOf(entry, runs[0])?.regions ?? []).map(
    ({ region, title, durationMs }) =>
      new RunNode('region', entry, runs, title, timeText(durationMs), { region }),
  );
}

/** The time of day, with the date unless it is today. */
export function startText(startedAt: number): string {
  const start = new Date(startedAt);
  const isToday = start.toDateString() === new Date().toDateString();
  const date = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return start.toLocaleString(vscode.env.language, { ...date, hour: 'numeric', minute: '2-digit' });
}

/** `1,200 ms`, or `5 × 1,200 ms` for the mean of several. */
function lengthText(entry: RunEntry, runs: RunRef[]): string {
  const durations = runs.flatMap((run) => detailsOf(entry, run)?.durationMs ?? []);
  if (durations.length < runs.length) {
    return runs.length > 1 ? counted(runs.length, 'run') : '';
  }
  const mean = timeText(durations.reduce((sum, duration) => sum + duration) / runs.length);
  return runs.length > 1 ? `${runs.length} × ${mean}` : mean;
}
