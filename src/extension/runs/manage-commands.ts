/** Commands that change the list of runs. From the palette, each asks which run is meant. */
import * as vscode from 'vscode';
import type { Commands } from '../commands';
import { pickEntry } from './pick-runs';
import type { RunEntry } from './run-entry';
import { RunNode } from './run-nodes';
import type { RunPresenter } from './run-presenter';
import type { RunStore } from './run-store';

export function manageCommands(store: RunStore, presenter: RunPresenter): Commands {
  async function entryFor(node: unknown, title: string): Promise<RunEntry | undefined> {
    return (node instanceof RunNode ? node : await pickEntry(store, title))?.entry;
  }

  async function renameRun(node: unknown): Promise<void> {
    const entry = await entryFor(node, 'Rename Run');
    if (!entry) {
      return;
    }
    const title = await vscode.window.showInputBox({
      title: 'Rename Run',
      value: entry.title,
      validateInput: (text) => (text.trim() ? undefined : 'A run needs a title.'),
    });
    if (title) {
      await store.update(entry, { title: title.trim() });
    }
  }

  async function deleteRun(clicked: unknown, selected: unknown): Promise<void> {
    const chosen = Array.isArray(selected)
      ? selected.filter(isEntryNode).map(({ entry }) => entry)
      : [await entryFor(clicked, 'Delete Run')];
    const entries = chosen.filter((entry) => entry !== undefined);
    if (entries.length > 0 && (await confirmDeletion(entries))) {
      for (const entry of entries) {
        await presenter.delete(entry);
      }
    }
  }

  async function setBaseline(node: unknown): Promise<void> {
    const entry = await entryFor(node, 'Set as Baseline');
    if (entry) {
      await store.setBaseline(entry);
    }
  }

  return { renameRun, deleteRun, setBaseline, clearBaseline: () => store.setBaseline(undefined) };
}

function isEntryNode(node: unknown): node is RunNode {
  return node instanceof RunNode && node.kind === 'entry';
}

async function confirmDeletion(entries: RunEntry[]): Promise<boolean> {
  const subject = entries.length === 1 ? `"${entries[0].title}"` : `these ${entries.length} runs`;
  const options = { modal: true, detail: 'This cannot be undone.' };
  return (
    (await vscode.window.showWarningMessage(`Delete ${subject}?`, options, 'Delete')) === 'Delete'
  );
}
