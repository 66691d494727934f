import * as vscode from 'vscode';
import type { HeatDisplay } from './heat-display';

/** A pause in typing, after which the list may change under the user's eyes. */
const PAUSE_MS = 300;

/** Refreshes Hot Lines when a file that has some changes, in an editor or on the disk. */
export function followEdits(display: HeatDisplay): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher('**');
  let timer: NodeJS.Timeout | undefined;

  const changed = ({ fsPath }: vscode.Uri): void => {
    const hotLines = display.highlights?.hotLines ?? [];
    if (hotLines.some(({ path }) => path && vscode.Uri.file(path).fsPath === fsPath)) {
      clearTimeout(timer);
      timer = setTimeout(() => display.refreshHighlights(), PAUSE_MS);
    }
  };

  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(changed),
    watcher.onDidCreate(changed),
    watcher.onDidDelete(changed),
    vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document.uri)),
    // A document can open with unsaved edits from before a reload, and close without its edits.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => changed(uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => changed(uri)),
    { dispose: () => clearTimeout(timer) },
  );
}
