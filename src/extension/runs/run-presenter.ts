import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ComparisonRef, RunRef } from '../../protocol/runs';
import type { LineRow, Selection } from '../../protocol/views';
import type { Services } from '../services';
import { detailsOf, runsOf, type RunEntry } from './run-entry';
import type { RunStore } from './run-store';

const HOT_LINES_CONSIDERED = 50;
/** The editor is busy for many seconds with a larger file, so that waits until the user asks. */
const LARGEST_FILE_OPENED = 1_000_000;

/** Puts a run or a comparison on screen: its heat first, then its report. */
export class RunPresenter {
  constructor(
    private readonly services: Services,
    private readonly store: RunStore,
  ) {}

  async showRun(run: RunRef, selection: Selection = {}): Promise<void> {
    await this.services.display.show({ kind: 'run', run, selection });
    await this.learnDetails(run);
    await this.bringHeatIntoView(run, selection);
    await this.services.reports.openRun(run, { preserveFocus: true });
  }

  async showComparison(comparison: ComparisonRef): Promise<void> {
    const settings = vscode.workspace.getConfiguration('heatline');
    const options = { thresholdPercent: settings.get<number>('compare.threshold') };
    await this.services.display.show({ kind: 'comparison', comparison, options });
    await this.services.reports.openComparison(comparison);
  }

  /** Notes the duration and the regions of each run, for the list. */
  async describe(entry: RunEntry): Promise<void> {
    for (const run of runsOf(entry)) {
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

  /** Opens the program's hottest line, unless a file with heat is on screen. */
  private async bringHeatIntoView(run: RunRef, selection: Selection): Promise<void> {
    const { engine, navigator } = this.services;
    const { scripts, knows } = await engine.open(run);
    if (knows.positions === 'function') {
      return;
    }
    const query = { ofProgram: true, limit: HOT_LINES_CONSIDERED };
    const { rows } = await engine.view(run, 'lines', selection, query);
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
      const { durationMs, regions } = await this.services.engine.open(run);
      const details = { ...entry.details, [basename(run.paths[0])]: { durationMs, regions } };
      await this.store.update(entry, { details });
    }
  }
}
