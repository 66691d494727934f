/** What the parts of the extension offer each other. */
import type * as vscode from 'vscode';
import type { ComparisonRef, ExportFormat, RunRef, Shown } from '../protocol/runs';
import type {
  ComparisonAnswer,
  ComparisonOptions,
  ComparisonQuery,
  ComparisonViewName,
  Selection,
  ViewAnswer,
  ViewName,
  ViewQuery,
} from '../protocol/views';

/**
 * The language server, which starts at the first call. It opens any run that it is asked about.
 * A call that fails rejects with an `Error` whose message is fit to show.
 */
export interface Engine {
  /** Reads a run with progress and Cancel; a cancelled one rejects with `CancellationError`. */
  open(run: RunRef): Promise<ViewAnswer<'overview'>>;
  /** A run stays in memory while something holds it. */
  hold(run: RunRef): vscode.Disposable;
  view<Name extends ViewName>(
    run: RunRef,
    name: Name,
    selection: Selection,
    query: ViewQuery<Name>,
  ): Promise<ViewAnswer<Name>>;
  comparisonView<Name extends ComparisonViewName>(
    comparison: ComparisonRef,
    name: Name,
    options: ComparisonOptions,
    query: ComparisonQuery<Name>,
  ): Promise<ComparisonAnswer<Name>>;
  /** A `title` replaces the one that the run was recorded with. */
  export(
    run: RunRef,
    selection: Selection,
    format: ExportFormat,
    output: string,
    title?: string,
  ): Promise<void>;
}

/** The one run or comparison that the gutter, the lenses and the hot lines show. */
export interface Display {
  readonly shown: Shown | undefined;
  /** Nothing is shown, and nothing is being opened to be shown. */
  readonly isFree: boolean;
  /** Fires when `shown` changes, and when a live run has new samples. */
  readonly onDidChange: vscode.Event<void>;
  /** Opens the runs, holds them and paints them. A live run refreshes by itself. */
  show(shown: Shown): Promise<void>;
  clear(): void;
}

export interface SourceNavigator {
  /** Opens a line of a run's script where it is now, in a column that holds no report. */
  reveal(run: RunRef, script: number, line: number | null, preserveFocus?: boolean): Promise<void>;
}

export interface Reports {
  /** Opens or reveals the report beside the code. A `functionId` leads to its Caller/Callee. */
  openRun(run: RunRef, options?: { functionId?: number; preserveFocus?: boolean }): Promise<void>;
  openComparison(comparison: ComparisonRef): Promise<void>;
  /** Closes every report that reads this file, before it is deleted. */
  close(path: string): Promise<void>;
}

export interface Services {
  engine: Engine;
  display: Display;
  navigator: SourceNavigator;
  reports: Reports;
}
