import * as vscode from 'vscode';
import type { RunRef } from '../../protocol/runs';
import { plainLabel } from '../messages';
import { pickStep } from '../prompts';
import { chooseProfileFiles, runOfFiles } from './profile-files';
import type { RunEntry } from './run-entry';
import { entryNode, type RunNode } from './run-nodes';
import type { RunStore } from './run-store';

interface RunItem extends vscode.QuickPickItem {
  node?: RunNode;
}

function itemsFor(entries: RunEntry[], store: RunStore): RunItem[] {
  return entries.map(entryNode).map((node) => ({
    label: `$(${node.entry === store.baseline ? 'pinned' : 'pulse'}) ${plainLabel(node.label)}`,
    description: node.description,
    node,
  }));
}

export async function pickEntry(store: RunStore, title: string): Promise<RunNode | undefined> {
  await store.loaded;
  const items = itemsFor(store.entries, store);
  return (await pickStep(items, { title, placeHolder: 'Choose a run' }))?.node;
}

/** One side of a comparison: one of these entries, or files that are each a run. */
export async function pickSide(
  store: RunStore,
  entries: RunEntry[],
  prompt: { title: string; placeHolder: string },
): Promise<RunRef[] | undefined> {
  const fromFiles: RunItem = {
    label: '$(folder-opened) Choose Files…',
    description: 'each file is one run',
  };
  const item = await pickStep([...itemsFor(entries, store), fromFiles], prompt);
  if (item === fromFiles) {
    return (await chooseProfileFiles(prompt.title))?.map((file) => runOfFiles([file]));
  }
  return item?.node?.runs;
}
