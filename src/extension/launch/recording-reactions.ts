import * as vscode from 'vscode';
import type { Outcome, RecordingStarted } from '../../protocol/debug';
import type { RunRef } from '../../protocol/runs';
import { runsOf } from '../runs/run-entry';
import type { RunPresenter } from '../runs/run-presenter';
import type { RunStore } from '../runs/run-store';
import type { Services } from '../services';
import { adviseOnRun, failureOf, reportOutcome } from './advice';
import type { EditorRecording } from './editor-recording';
import { notify } from './messages';
import type { RecordingListener } from './recordings';
import type { Recovery } from './recovery';

/** A program that ends sooner is left the whole machine. */
const LIVE_AFTER_MS = 1000;

/** What the user sees when a recording starts and when it ends. */
export class RecordingReactions implements RecordingListener {
  private readonly liveTimers = new Map<EditorRecording, NodeJS.Timeout>();

  constructor(
    private readonly services: Services,
    private readonly store: RunStore,
    private readonly presenter: RunPresenter,
    private readonly recovery: Recovery,
  ) {}

  onStart(recording: EditorRecording, { folder, runNumber }: RecordingStarted): void {
    const { attributes, entry } = recording;
    if (runNumber === 1 && attributes.request === 'launch' && attributes.port) {
      offerBrowser(attributes.name, attributes.port);
    }
    // Repeated runs are measurements, which reading them as they grow would disturb.
    if (recording.runCount === 1) {
      const run = { paths: [folder], title: entry.title, live: true };
      const timer = setTimeout(() => this.showLive(recording, run), LIVE_AFTER_MS);
      this.liveTimers.set(recording, timer);
    }
  }

  async onEnd(recording: EditorRecording, outcome: Outcome): Promise<void> {
    clearTimeout(this.liveTimers.get(recording));
    this.liveTimers.delete(recording);
    try {
      reportOutcome(recording, outcome);
      await this.recovery.finish(recording.entry);
      if (recording.entry.paths.length > 0) {
        await this.present(recording, failureOf(outcome) !== undefined);
      }
    } finally {
      const isLeftOver = ({ paths }: RunRef): boolean => paths[0] === recording.current?.folder;
      if (this.presenter.shownRuns().some(isLeftOver)) {
        this.services.display.clear();
      }
    }
  }

  private showLive({ isStopping }: EditorRecording, run: RunRef): void {
    if (!isStopping) {
      // Not every collector can be read as it runs, and a short run can end meanwhile.
      this.services.display.show({ kind: 'run', run, selection: {} }).catch(() => undefined);
    }
  }

  private async present({ entry, compareWith }: EditorRecording, failed: boolean): Promise<void> {
    const runs = runsOf(entry);
    const baseline = this.store.entryAt(compareWith);
    // A program that failed did less work, which a comparison would call faster.
    if (baseline && !failed) {
      await this.presenter.showComparison({ base: runsOf(baseline), head: runs });
    } else {
      await this.presenter.showRun(runs[0]);
      if (!failed) {
        adviseOnRun(entry, await this.services.engine.view(runs[0], 'summary', {}, {}));
      }
    }
    await this.presenter.describe(entry);
  }
}

function offerBrowser(name: string, port: number): void {
  notify('information', `Profiling ${name} with PORT=${port}. Stop it to save the run.`, {
    'Open in Browser': () => vscode.env.openExternal(vscode.Uri.parse(`http://localhost:${port}/`)),
  });
}
