import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { AGENT_RUN_FILE, AGENT_RUN_PREFIX } from '../../protocol/runs';
import { reportFailure } from '../messages';
import type { RunPresenter } from '../runs/run-presenter';
import type { RunStore } from '../runs/run-store';
import type { Engine } from '../services';

/** Lists the runs that the MCP server saves in the store. It shows none: the user may be at work. */
export function watchAgentRuns(
  store: RunStore,
  presenter: RunPresenter,
  engine: Engine,
): vscode.Disposable {
  async function takeIn({ fsPath }: vscode.Uri): Promise<void> {
    const folder = join(store.root, basename(dirname(fsPath)));
    const { run } = await engine.open({
      paths: [join(folder, AGENT_RUN_FILE)],
      title: "an agent's run",
    });
    await presenter.describe(await store.takeIn(folder, `Agent: ${run.title}`));
  }

  // A folder that does not exist cannot be watched.
  mkdirSync(store.root, { recursive: true, mode: 0o700 });
  const files = `${AGENT_RUN_PREFIX}*/${AGENT_RUN_FILE}`;
  const watcher = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.file(store.root), files),
  );
  watcher.onDidCreate((uri) => takeIn(uri).catch(reportFailure));
  return watcher;
}
