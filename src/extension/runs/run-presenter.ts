import { measurementOf } from '../../protocol/measurements';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ComparisonRef, RunRef } from '../../protocol/runs';
import type { ComparisonOptions, LineRow, Selection } from '../../protocol/views';
import { CarriedMetric } from '../compare/carried-metric';
import { inOrderOfRecording } from '../compare/recording-order';
import type { Services } from '../services';
import { detailsOf, repetitionsOf, type RunEntry } from './run-entry';
import type { RunStore } from './run-store';

const HOT_LINES_CONSIDERED = 50;
/** The editor is busy for many seconds with a larger file, so that waits until the user asks. */
const LARGEST_FILE_OPENED = 1_000_000;

/** Puts a run or a comparison on screen: its heat first, then its report. */
export class RunPresenter {
  private readonly metric: CarriedMetric;

  constructor(
    private readonly services: Services,
    private readonly store: RunStore,
  ) {
    this.metric = new CarriedMetric(services);
  }

  /** Unless a part of it is chosen, the run of a test opens on the test's own time. */
  async showRun(run: RunRef, chosen?: Selection): Promise<void> {
    const selection = chosen ?? (await this.services.engine.open(run)).run.testTime ?? {};
    await this.services.display.show({ kind: 'run', run, selection });
    await this.learnDetails(run);
    await this.bringHeatIntoView(run, selection);
    await this.services.reports.openRun(run, { preserveFocus: true });
  }

  async showComparison(comparison: ComparisonRef, chosen?: ComparisonOptions): Promise<void> {
    const options = chosen ?? {
      thresholdPercent: vscode.workspace
        .getConfiguration('heatline')
        .get<number>('compare.threshold'),
      metric: await this.metric.nameIn(comparison),
    };
    await this.services.display.show({ kind: 'comparison', comparison, options });
    await this.services.reports.openComparison(comparison);
  }

  /** Two runs of which the user has not said which is the baseline. */
  async showInOrder(runs: RunRef[]): Promise<void> {
    await this.showComparison(await inOrderOfRecording(this.services.engine, runs));
  }

  /** Notes the duration and the regions of each run, for the list. */
  async describe(entry: RunEntry): Promise<void> {
    for (const run of repetitionsOf(entry)) {
      await this.learnDetails(run);
    }
  }

  /** Takes the runs off the screen and out of the store. */
  async delete(entry: RunEntry): Promise<void> {
    const { display, reports } = this.services;
    if (this.shownRuns().some((run) => this.store.entryOf(run) === entry)) {
      display.clear();
    }
    for (const path of entry.paths) {
      await reports.close(path);
    }
    await this.store.delete(entry);
  }

  /** What the editor paints. Of a comparison, the current side comes first. */
  shownRuns(): RunRef[] {
    const { shown } = this.services.display;
    if (shown?.kind === 'comparison') {
      return [...shown.comparison.head, ...shown.comparison.base];
    }
    return shown ? [shown.run] : [];
  }

  /** Opens the user's costliest line, or else a dependency's hottest, unless a file with heat is on screen. */
  private async bringHeatIntoView(run: RunRef, selection: Selection): Promise<void> {
    const { engine, navigator } = this.services;
    const overview = await engine.open(run);
    const { scripts } = overview;
    if (measurementOf(overview, selection.metric).knows.positions === 'function') {
      return;
    }
    const limit = HOT_LINES_CONSIDERED;
    const own = await engine.view(run, 'ownLines', selection, { limit });
    const { rows }: { rows: LineRow[] } =
      own.rows.length > 0
        ? own
        : await engine.view(run, 'lines', selection, { ofProgram: true, limit });
    const pathOf = ({ script }: LineRow): string | undefined => {
      const path = scripts.find((candidate) => candidate.script === script)?.localPath;
      return path ? vscode.Uri.file(path).fsPath : undefined;
    };
    const visible = vscode.window.visibleTextEditors.map(({ document }) => document.uri.fsPath);
    const hottest = rows.find(pathOf);
    if (!hottest || rows.some((row) => visible.includes(pathOf(row) ?? ''))) {
      return;
    }
    const file = await stat(pathOf(hottest) ?? '').catch(() => undefined);
    if (file && file.size <= LARGEST_FILE_OPENED) {
      await navigator.reveal(run, hottest.script, hottest.line, true);
    }
  }

  private async learnDetails(run: RunRef): Promise<void> {
    const entry = this.store.entryOf(run);
    if (entry && !detailsOf(entry, run)) {
      const { durationMs, regions, run: facts } = await this.services.engine.open(run);
      const ofRun = { durationMs, regions, testTime: facts.testTime };
      const details = { ...entry.details, [basename(run.paths[0])]: ofRun };
      await this.store.update(entry, { details, collector: facts.collector });
    }
  }
}
