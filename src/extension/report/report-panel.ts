import * as vscode from 'vscode';
import {
  runsOf,
  subjectKey,
  type FromReport,
  type ToReport,
  type ViewRequest,
} from '../../protocol/report';
import type { Shown } from '../../protocol/runs';
import type { Overview } from '../../protocol/views';
import { messageOf, reportFailure } from '../messages';
import type { Services } from '../services';
import { answer, copyText, measureAgain, readDefaults, runCommand } from './report-actions';
import { loadReportPage } from './report-html';
import { FILE_VIEW_TYPES, titleOf } from './report-tabs';

export type ReportServices = Omit<Services, 'reports'>;

/** Ties one webview to a run or a comparison, and keeps its selection and the editor's alike. */
export class ReportPanel {
  private holds: vscode.Disposable[] = [];
  /** `loading` until the page listens, then `opening` until the engine has read the runs. */
  private stage: 'loading' | 'opening' | 'failed' | 'open' | 'closed' = 'loading';
  private pendingFunctionId: number | undefined;
  /** While above 0, the display's changes are echoes of this report's own. */
  private paintsInFlight = 0;
  private wasActive: boolean;

  constructor(
    readonly panel: vscode.WebviewPanel,
    public shown: Shown,
    private readonly services: ReportServices,
    private readonly extensionUri: vscode.Uri,
  ) {
    this.wasActive = panel.active;
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromReport) => {
        this.receive(message).catch(reportFailure);
      }),
      panel.onDidChangeViewState(() => this.followActivation()),
      services.display.onDidChange(() => this.followDisplay()),
    );
    panel.onDidDispose(() => {
      this.stage = 'closed';
      vscode.Disposable.from(listeners, ...this.holds).dispose();
    });
    loadReportPage(panel.webview, extensionUri);
  }

  shows(shown: Shown): boolean {
    return subjectKey(shown) === subjectKey(this.shown);
  }

  /** Shows another run in the same page, which is quicker than a new one and keeps the view. */
  async replace(shown: Shown): Promise<void> {
    this.setShown(shown);
    this.pendingFunctionId = undefined;
    if (this.stage !== 'loading') {
      await this.open();
    }
  }

  showFunction(functionId: number): void {
    if (this.stage === 'open') {
      this.post({ type: 'showFunction', functionId });
    } else {
      this.pendingFunctionId = functionId;
    }
  }

  private async receive(message: FromReport): Promise<void> {
    switch (message.type) {
      case 'ready':
        return this.open(message.restored);
      case 'retry':
        return this.open();
      case 'request':
        return this.reply(message.id, message.request);
      case 'select':
        return this.select(message.shown);
      case 'reveal': {
        const { run, script, line, preserveFocus } = message;
        return this.services.navigator.reveal(run, script, line, preserveFocus);
      }
      case 'copy':
        return copyText(message.text);
      case 'measure':
        return measureAgain(this.shown, message.measure);
      case 'command':
        await this.paint();
        return runCommand(message.command, this.shown, this.extensionUri);
    }
  }

  private async open(restored?: Shown): Promise<void> {
    const { engine, display } = this.services;
    const runs = runsOf(this.shown);
    const earlierHolds = vscode.Disposable.from(...this.holds);
    const holds = (this.holds = runs.map((run) => engine.hold(run)));
    earlierHolds.dispose();
    const isCurrent = (): boolean => this.holds === holds && this.stage !== 'closed';

    this.stage = 'opening';
    this.post({ type: 'opening', shown: this.shown });
    let overviews: Overview[];
    try {
      overviews = await Promise.all(runs.map((run) => engine.open(run)));
    } catch (error) {
      if (isCurrent()) {
        this.stage = 'failed';
        this.post({ type: 'failed', message: messageOf(error) });
      }
      return;
    }
    if (!isCurrent()) {
      return;
    }

    this.stage = 'open';
    // A page that slept through a reload knows nothing of what was chosen in the editor since.
    const known = [display.shown, restored].find((shown) => shown && this.shows(shown));
    this.postShown(known ?? atStart(this.shown, overviews[0]));
    if (this.pendingFunctionId !== undefined) {
      this.showFunction(this.pendingFunctionId);
      this.pendingFunctionId = undefined;
    }
    if (this.panel.active || display.isFree || (display.shown && this.shows(display.shown))) {
      await this.paint();
    }
  }

  private async reply(id: number, request: ViewRequest): Promise<void> {
    try {
      const result = await answer(this.services.engine, this.shown, request);
      this.post({ type: 'answer', id, answer: result });
    } catch (error) {
      this.post({ type: 'refusal', id, message: messageOf(error) });
    }
  }

  private async select(shown: Shown): Promise<void> {
    if (this.shows(shown)) {
      this.shown = shown;
      await this.paint();
    }
  }

  private async paint(): Promise<void> {
    const { display } = this.services;
    if (this.stage !== 'open' || JSON.stringify(display.shown) === JSON.stringify(this.shown)) {
      return;
    }
    this.paintsInFlight++;
    try {
      await display.show(this.shown);
    } finally {
      this.paintsInFlight--;
    }
  }

  private followActivation(): void {
    if (this.panel.active && !this.wasActive) {
      this.paint().catch(reportFailure);
    }
    this.wasActive = this.panel.active;
  }

  private followDisplay(): void {
    const { shown } = this.services.display;
    if (!shown || !this.shows(shown) || this.paintsInFlight > 0) {
      return;
    }
    if (this.stage === 'open') {
      this.postShown(shown);
    } else if (this.stage === 'failed') {
      this.open().catch(reportFailure);
    }
  }

  private setShown(shown: Shown): void {
    this.shown = shown;
    if (!FILE_VIEW_TYPES.includes(this.panel.viewType)) {
      this.panel.title = titleOf(shown);
    }
  }

  private postShown(shown: Shown): void {
    this.setShown(shown);
    this.post({ type: 'show', shown, defaults: readDefaults() });
  }

  private post(message: ToReport): void {
    if (this.stage !== 'closed') {
      void this.panel.webview.postMessage(message);
    }
  }
}

/** A run of one test starts on the test's own time. */
function atStart(shown: Shown, { run }: Overview): Shown {
  return shown.kind === 'run' && run.testTime ? { ...shown, selection: run.testTime } : shown;
}
