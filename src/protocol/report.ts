/** The messages between a report's webview and the extension. */
import type { MeasureName } from '../catalog/measures';
import type { RunRef, Shown } from './runs';
import type {
  ComparisonOptions,
  ComparisonQuery,
  ComparisonViewName,
  FileVersion,
  Selection,
  ViewName,
  ViewQuery,
} from './views';

/** Where the report's controls start, from the user's settings. */
export interface ReportDefaults {
  trimPercent: number;
  foldPercent: number;
  thresholdPercent: number;
}

export type ReportCommand =
  | 'export'
  | 'profilePrecisely'
  | 'showSourceDiff'
  | 'showAccuracy'
  | 'swapSides'
  | 'recordMoreRuns';

/** A question about what the report shows. In a comparison, `run` is the first current run. */
export type ViewRequest =
  | { kind: 'run'; name: ViewName; selection: Selection; query: ViewQuery<ViewName> }
  | {
      kind: 'comparison';
      name: ComparisonViewName;
      options: ComparisonOptions;
      query: ComparisonQuery<ComparisonViewName>;
    };

export type FromReport =
  /** `restored` is what the page showed before the window was reloaded. */
  | { type: 'ready'; restored?: Shown }
  | { type: 'retry' }
  | { type: 'request'; id: number; request: ViewRequest }
  | { type: 'select'; shown: Shown }
  | { type: 'reveal'; run: RunRef; script: number; line: number | null; preserveFocus: boolean }
  | { type: 'copy'; text: string }
  /** Repeats the run's launch, to measure something else. */
  | { type: 'measure'; measure: MeasureName }
  | { type: 'command'; command: ReportCommand };

export type ToReport =
  | { type: 'opening'; shown: Shown }
  | { type: 'failed'; message: string }
  /** Also sent when the same run has new samples. */
  | { type: 'show'; shown: Shown; defaults: ReportDefaults }
  | { type: 'showFunction'; functionId: number }
  | { type: 'answer'; id: number; answer: unknown }
  | { type: 'refusal'; id: number; message: string };

export function runsOf(shown: Shown): RunRef[] {
  return shown.kind === 'run' ? [shown.run] : [...shown.comparison.base, ...shown.comparison.head];
}

/** The run whose sources are nearest to the files as they are now. */
export function currentRun(shown: Shown): RunRef {
  return shown.kind === 'run' ? shown.run : shown.comparison.head[0];
}

/** Equal for two views of the same files, whatever their titles and selections. */
export function subjectKey(shown: Shown): string {
  const sides =
    shown.kind === 'run' ? [[shown.run]] : [shown.comparison.base, shown.comparison.head];
  return JSON.stringify(sides.map((runs) => runs.map((run) => run.paths)));
}

/** The part of a selection that shows this version. The newest is kept to as a live run grows. */
export function withVersion(selection: Selection, file: string, version: FileVersion): Selection {
  const others = Object.entries(selection.versions ?? {}).filter(([other]) => other !== file);
  const chosen =
    version.number < version.count ? [...others, [file, version.number] as const] : others;
  return { versions: chosen.length > 0 ? Object.fromEntries(chosen) : undefined };
}
