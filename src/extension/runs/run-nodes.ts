/** The rows of the Runs view, which its commands are called with. */
import * as vscode from 'vscode';
import { PLAIN_LAUNCHER } from '../../catalog/launchers';
import { counted, timeText } from '../../presentation/figure-text';
import type { RunRef } from '../../protocol/runs';
import type { Selection } from '../../protocol/views';
import { detailsOf, repetitionsOf, type RunEntry } from './run-entry';

export class RunNode {
  constructor(
    /** A `repeat` is one run of a repeated launch. */
    readonly kind: 'entry' | 'repeat' | 'region',
    readonly entry: RunEntry,
    /** All the runs that the row stands for. The first is the one that it shows. */
    readonly runs: RunRef[],
    readonly label: string,
    readonly description: string,
    readonly selection: Selection = detailsOf(entry, runs[0])?.testTime ?? {},
  ) {}
}

export function entryNode(entry: RunEntry): RunNode {
  const runs = repetitionsOf(entry);
  const collector = isUsualCollector(entry) ? undefined : entry.collector;
  const failure = entry.failedWith && `exit code ${entry.failedWith}`;
  const parts = [startText(entry.startedAt), lengthText(entry, runs), collector, failure];
  return new RunNode('entry', entry, runs, entry.title, parts.filter(Boolean).join(' · '));
}

/** What `auto` mostly chooses is not worth a word. An entry says `auto` until its run is read. */
function isUsualCollector({ collector, launch }: RunEntry): boolean {
  return launch?.configuration.collector === 'auto' && collector !== PLAIN_LAUNCHER;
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

/** `1,200 ms`, or `5 × 1,200 ms` for the mean of several. Of a test, its own time. */
function lengthText(entry: RunEntry, runs: RunRef[]): string {
  const durations = runs
    .flatMap((run) => detailsOf(entry, run) ?? [])
    .map(({ testTime, durationMs }) => (testTime ? testTime.toMs - testTime.fromMs : durationMs));
  if (durations.length < runs.length) {
    return runs.length > 1 ? counted(runs.length, 'run') : '';
  }
  const mean = timeText(durations.reduce((sum, duration) => sum + duration) / runs.length);
  return runs.length > 1 ? `${runs.length} × ${mean}` : mean;
}
