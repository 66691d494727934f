/** Commands that open and compare runs. */
import * as vscode from 'vscode';
import type { Commands } from '../commands';
import { pickSide } from './pick-runs';
import { chooseProfileFiles, filesAmong, runOfFiles } from './profile-files';
import { repetitionsOf } from './run-entry';
import { RunNode } from './run-nodes';
import type { RunPresenter } from './run-presenter';
import type { RunStore } from './run-store';

export function openCommands(store: RunStore, presenter: RunPresenter): Commands {
  async function open(files: vscode.Uri[] | undefined): Promise<void> {
    if (files?.length) {
      await presenter.showRun(runOfFiles(files));
    }
  }

  async function compareRuns(selected: unknown): Promise<void> {
    const nodes = Array.isArray(selected) ? selected.filter(isComparable) : [];
    if (nodes.length === 2) {
      const [base, head] = nodes.sort(baselineOrOlderFirst);
      await presenter.showComparison({ base: base.runs, head: head.runs });
      return;
    }
    await store.loaded;
    const { baseline, entries } = store;
    // Enter, twice, compares the newest run with the baseline or else with the run before it.
    const likely = baseline ?? entries.at(1);
    const likelyFirst = entries.toSorted((a, b) => Number(b === likely) - Number(a === likely));
    const base = await pickSide(store, likelyFirst, {
      title: 'Compare Runs (1/2)',
      placeHolder: 'Choose the baseline: the run before the change',
    });
    if (!base) {
      return;
    }
    const others = entries.filter((entry) => entry !== store.entryOf(base[0]));
    const head = await pickSide(store, others, {
      title: 'Compare Runs (2/2)',
      placeHolder: 'Choose the current run: the one after the change',
    });
    if (head) {
      await presenter.showComparison({ base, head });
    }
  }

  function baselineOrOlderFirst(a: RunNode, b: RunNode): number {
    const rank = ({ entry }: RunNode): number => (entry === store.baseline ? 0 : entry.startedAt);
    return rank(a) - rank(b);
  }

  async function compareFiles(files: vscode.Uri[]): Promise<void> {
    if (files.length !== 2) {
      throw new Error('Select exactly two profiles to compare them.');
    }
    await presenter.showInOrder(files.map((file) => runOfFiles([file])));
  }

  return {
    openProfile: async () => open(await chooseProfileFiles('Open Profile')),
    openProfileFolder: async () => {
      const options = { canSelectFiles: false, canSelectFolders: true };
      await open(await vscode.window.showOpenDialog({ title: 'Open Profile Folder', ...options }));
    },
    openAsProfile: (...args) => open(filesAmong(args)),
    showRun: async (node) => {
      if (node instanceof RunNode) {
        await presenter.showRun(node.runs[0], node.selection);
      }
    },
    compareRuns: (_clicked, selected) => compareRuns(selected),
    compareAsProfiles: (...args) => compareFiles(filesAmong(args)),
    compareWithBaseline: async (node) => {
      if (node instanceof RunNode && store.baseline) {
        await presenter.showComparison({ base: repetitionsOf(store.baseline), head: node.runs });
      }
    },
  };
}

function isComparable(node: unknown): node is RunNode {
  return node instanceof RunNode && node.kind !== 'region';
}
