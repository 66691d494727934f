import * as vscode from 'vscode';
import type { EditorRecording } from './editor-recording';
import { plainLabel } from '../messages';
import type { Recordings } from './recordings';
import { subjectOf } from './words';

/** The status bar item that shows that a recording runs, and stops it. */
export class RecordingStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'heatline.recording',
    vscode.StatusBarAlignment.Left,
  );
  private readonly subscription: vscode.Disposable;
  private clock: NodeJS.Timeout | undefined;

  constructor(private readonly recordings: Recordings) {
    this.item.name = 'Heatline Recording';
    this.item.command = 'heatline.stop';
    this.item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
    this.subscription = recordings.onDidChange(() => this.update());
  }

  dispose(): void {
    clearTimeout(this.clock);
    this.subscription.dispose();
    this.item.dispose();
  }

  private update(): void {
    clearTimeout(this.clock);
    const { active } = this.recordings;
    if (active.length === 0) {
      this.item.hide();
      return;
    }
    const isStopping = active.every((recording) => recording.isStopping);
    this.item.text =
      active.length === 1 ? textOf(active[0]) : `$(debug-stop) Profiling ${active.length} programs`;
    this.item.tooltip = isStopping
      ? 'Click to end the program without waiting for it'
      : 'Click to stop profiling and show the run';
    this.item.show();
    this.clock = setTimeout(() => this.update(), 1000);
  }
}

function textOf({ attributes, entry, current, isStopping, runCount }: EditorRecording): string {
  const name = plainLabel(subjectOf(attributes.name));
  if (isStopping || !current) {
    return `$(loading~spin) ${isStopping ? 'Saving' : 'Starting'} ${name}…`;
  }
  const seconds = Math.floor((Date.now() - entry.startedAt) / 1000);
  const elapsed = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  const progress = runCount > 1 ? `run ${current.runNumber} of ${runCount}` : elapsed;
  return `$(debug-stop) Profiling ${name} · ${progress}`;
}
