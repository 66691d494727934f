import * as vscode from 'vscode';
import { runKey } from '../../protocol/requests';
import type { ComparisonRef, ExportFormat, RunRef } from '../../protocol/runs';
import type {
  ComparisonAnswer,
  ComparisonOptions,
  ComparisonQuery,
  ComparisonViewName,
  Overview,
  Selection,
  ViewAnswer,
  ViewName,
  ViewQuery,
} from '../../protocol/views';
import type { Engine } from '../services';
import type { ServerConnection } from './server-connection';

/** Quicker reads show no progress, which would only flash. */
const PROGRESS_DELAY_MS = 500;

export class ServerEngine implements Engine {
  private readonly opening = new Map<string, Promise<Overview>>();
  private readonly holds = new Set<{ run: RunRef }>();

  constructor(private readonly server: ServerConnection) {}

  open(run: RunRef): Promise<Overview> {
    const key = runKey(run);
    const opening = this.opening.get(key) ?? this.read(run).finally(() => this.opening.delete(key));
    this.opening.set(key, opening);
    return opening;
  }

  hold(run: RunRef): vscode.Disposable {
    const hold = { run };
    const update = (): void => {
      this.server.state.held = [...this.holds].map((held) => held.run);
      void this.server.notify('hold', { runs: this.server.state.held });
    };
    this.holds.add(hold);
    update();
    return new vscode.Disposable(() => {
      this.holds.delete(hold);
      update();
    });
  }

  view<Name extends ViewName>(
    run: RunRef,
    name: Name,
    selection: Selection,
    query: ViewQuery<Name>,
  ): Promise<ViewAnswer<Name>> {
    return this.server.request('view', { run, name, selection, query });
  }

  comparisonView<Name extends ComparisonViewName>(
    comparison: ComparisonRef,
    name: Name,
    options: ComparisonOptions,
    query: ComparisonQuery<Name>,
  ): Promise<ComparisonAnswer<Name>> {
    return this.server.request('comparisonView', { comparison, name, options, query });
  }

  async export(
    run: RunRef,
    selection: Selection,
    format: ExportFormat,
    output: string,
    title?: string,
  ): Promise<void> {
    await this.server.request('export', { run, selection, format, output, title });
  }

  private async read(run: RunRef): Promise<Overview> {
    const cancellation = new vscode.CancellationTokenSource();
    const reading = this.server.request('open', run, cancellation.token);
    const showProgress = (): void => this.showProgress(run, reading, cancellation);
    const timer = run.live ? undefined : setTimeout(showProgress, PROGRESS_DELAY_MS);
    try {
      const overview = await reading;
      if (cancellation.token.isCancellationRequested) {
        throw new vscode.CancellationError();
      }
      return overview;
    } finally {
      clearTimeout(timer);
    }
  }

  private showProgress(
    run: RunRef,
    reading: Promise<unknown>,
    cancellation: vscode.CancellationTokenSource,
  ): void {
    // A notification reads links in its text, so the run's own title stays out of it.
    const title = 'Opening the profile';
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, async (progress, token) => {
      token.onCancellationRequested(() => cancellation.cancel());
      let shown = 0;
      const listener = this.server.onProgress(({ run: reported, fraction = shown }) => {
        if (runKey(reported) === runKey(run) && fraction > shown) {
          progress.report({ increment: 100 * (fraction - shown) });
          shown = fraction;
        }
      });
      await Promise.allSettled([reading]);
      listener.dispose();
    });
  }
}
