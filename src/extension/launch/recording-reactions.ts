import * as vscode from 'vscode';
import { codeOf } from '../../catalog/errors';
import type { LaunchAttributes, Outcome, RecordingStarted } from '../../protocol/debug';
import type { RunRef } from '../../protocol/runs';
import { repetitionsOf } from '../runs/run-entry';
import type { RunPresenter } from '../runs/run-presenter';
import type { RunStore } from '../runs/run-store';
import type { Services } from '../services';
import { adviseOnRun, failingExitCode, reportOutcome, showOutput } from './advice';
import type { EditorRecording } from './editor-recording';
import { notify } from '../messages';
import type { RecordingListener } from './recordings';
import type { Recovery } from './recovery';
import { subjectOf } from './words';

/** A program that ends sooner is left the whole machine. */
const LIVE_AFTER_MS = 1000;
/** A tool that fails later than this, such as a linter, has done its work. */
const STARTED_AFTER_MS = 1000;
const HINT_MS = 5000;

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
      offerBrowser(attributes, attributes.port);
    }
    // Repeated runs are measurements, which reading them as they grow would disturb.
    // A test's own time is known only at the end, and until then the heat would be its runner's.
    if (recording.runCount === 1 && !('test' in attributes)) {
      const run = { paths: [folder], title: entry.title, live: true };
      const timer = setTimeout(() => void this.showLive(recording, run), LIVE_AFTER_MS);
      this.liveTimers.set(recording, timer);
    }
  }

  async onEnd(recording: EditorRecording, outcome: Outcome): Promise<void> {
    const { entry } = recording;
    clearTimeout(this.liveTimers.get(recording));
    this.liveTimers.delete(recording);
    try {
      reportOutcome(recording, outcome);
      await this.store.update(entry, { failedWith: failingExitCode(outcome) });
      await this.recovery.finish(entry);
      if (entry.paths.length > 0) {
        await this.present(recording);
        await this.presenter.describe(entry);
      }
    } finally {
      this.clearLiveHeat(recording);
    }
  }

  private async showLive(recording: EditorRecording, run: RunRef): Promise<void> {
    if (recording.isStopping) {
      return;
    }
    // Not every collector can be read as it runs, and a short run can end meanwhile.
    await this.services.display.show({ kind: 'run', run, selection: {} }).catch((error) => {
      if (codeOf(error) === 'not-live') {
        vscode.window.setStatusBarMessage('Heat comes when the run is saved.', HINT_MS);
      }
    });
    if (!this.liveTimers.has(recording)) {
      this.clearLiveHeat(recording);
    }
  }

  private clearLiveHeat({ current }: EditorRecording): void {
    if (this.presenter.shownRuns().some(({ paths }) => paths[0] === current?.folder)) {
      this.services.display.clear();
    }
  }

  private async present({ entry, compareWith }: EditorRecording): Promise<void> {
    const runs = repetitionsOf(entry);
    const baseline = this.store.entryAt(compareWith);
    // A program that now fails did less work, which a comparison would call faster.
    if (baseline && (!entry.failedWith || entry.failedWith === baseline.failedWith)) {
      await this.presenter.showComparison({ base: repetitionsOf(baseline), head: runs });
      return;
    }
    const { durationMs, run } = await this.services.engine.open(runs[0]);
    const summary = await this.services.engine.view(runs[0], 'summary', run.testTime ?? {}, {});
    // One that failed before it did anything is listed, but its error is all there is to see.
    if (!entry.failedWith || !summary.whyNoOwnCode || durationMs > STARTED_AFTER_MS) {
      await this.presenter.showRun(runs[0]);
      adviseOnRun(entry, summary, run.testTime !== undefined);
    }
  }
}

function offerBrowser({ name, console }: LaunchAttributes, port: number): void {
  const text = `Profiling ${subjectOf(name)} with PORT=${port}. Stop it to save the run.`;
  notify('information', text, {
    'Open in Browser': () => vscode.env.openExternal(vscode.Uri.parse(`http://localhost:${port}/`)),
    ...(console === 'internalConsole' && { 'Show Output': showOutput }),
  });
}
