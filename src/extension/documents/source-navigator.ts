import { relative } from 'node:path';
import * as vscode from 'vscode';
import { runKey, STORED_SCHEME } from '../../protocol/requests';
import type { RunPlace, StoredSource } from '../../protocol/requests';
import type { RunRef } from '../../protocol/runs';
import type { ServerConnection } from '../client/server-connection';
import type { HeatDisplay } from '../heat/heat-display';
import { notify, plainLabel } from '../messages';
import { pickStep } from '../prompts';
import { isReportTab } from '../report/report-tabs';
import type { SourceNavigator } from '../services';

/** The path gives the tab its name and its language; the query says which text it is. */
export function storedUri(source: StoredSource): vscode.Uri {
  const path = `/${source.file.replace(/[\\/]+/g, '/').replace(/^\//, '')}`;
  const extension = /\.\w+$/.test(path) ? '' : '.js';
  const label = source.version === undefined ? '' : ` (version ${source.version})`;
  const labelled = (path + extension).replace(/\.\w+$/, `${label}$&`);
  return vscode.Uri.from({ scheme: STORED_SCHEME, path: labelled, query: JSON.stringify(source) });
}

/** The group where this document shows already, else one in which no report would be covered. */
export function sourceColumn(uri?: vscode.Uri): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const free = [activeTabGroup, ...all].filter(
    ({ activeTab }) => !activeTab || !isReportTab(activeTab),
  );
  const showing = free.find(({ activeTab }) => {
    const input = activeTab?.input;
    return input instanceof vscode.TabInputText && input.uri.toString() === uri?.toString();
  });
  return (showing ?? free.at(0))?.viewColumn ?? vscode.ViewColumn.Beside;
}

export class ServerNavigator implements SourceNavigator, vscode.TextDocumentContentProvider {
  private readonly asked = new Set<string>();

  constructor(
    private readonly server: ServerConnection,
    private readonly display: HeatDisplay,
  ) {}

  provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    return this.server.request('storedText', JSON.parse(query) as StoredSource);
  }

  async reveal(
    run: RunRef,
    script: number,
    line: number | null,
    preserveFocus = false,
  ): Promise<void> {
    const found = await this.server.request('locate', { run, script, line });
    if (found.kind === 'ambiguous') {
      if (await this.askWhichFile(found.file, found.candidates)) {
        await this.reveal(run, script, line, preserveFocus);
      }
      return;
    }
    const uri =
      found.kind === 'file'
        ? vscode.Uri.file(found.path)
        : storedUri({ run, file: found.file, version: found.version });
    const document = await vscode.workspace.openTextDocument(uri);
    const text = document.lineAt(Math.min(found.line, document.lineCount - 1));
    const start = text.range.start.translate(0, text.firstNonWhitespaceCharacterIndex);
    const selection = new vscode.Range(start, start);
    const viewColumn = sourceColumn(uri);
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn,
      preserveFocus,
      selection,
    });
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** For an open file that has no heat only because the run might mean a namesake. Asks once. */
  offerChoice({ run, script, file }: RunPlace & { file: string }): void {
    const key = runKey(run) + file;
    if (this.asked.has(key)) {
      return;
    }
    this.asked.add(key);
    const message = 'Several files here have the name of one in the profile, so none has its heat.';
    notify('information', message, { 'Choose the File…': () => this.reveal(run, script, null) });
  }

  /** Keeps the answer as a source root, which settles the file's neighbours too. */
  private async askWhichFile(file: string, candidates: string[]): Promise<boolean> {
    const items = candidates.map((path) => ({
      label: plainLabel(vscode.workspace.asRelativePath(path)),
      path,
    }));
    const title = `Which file is the profile's ${file}?`;
    const chosen = await pickStep(items, { title });
    if (!chosen) {
      return false;
    }
    const { recorded, local } = await this.server.request('sourceRoot', {
      file,
      chosen: chosen.path,
    });
    const folders = vscode.workspace.workspaceFolders ?? [];
    const portable = folders.length === 1 ? relative(folders[0].uri.fsPath, local) || '.' : local;
    const roots = { ...this.server.state.settings.sourceRoots, [recorded]: portable };
    await vscode.workspace.getConfiguration('heatline').update('sourceRoots', roots);
    await this.display.switch({});
    return true;
  }
}
