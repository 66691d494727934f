/** Commands that write a run to a file of the user's. Without a row, they take the run shown. */
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { ExportFormat, RunRef } from '../../protocol/runs';
import type { Selection } from '../../protocol/views';
import type { Commands } from '../commands';
import { pickStep } from '../prompts';
import type { Services } from '../services';
import { numberedFiles } from './numbered-files';
import { pickEntry } from './pick-runs';
import { repetitionsOf } from './run-entry';
import { RunNode } from './run-nodes';
import type { RunStore } from './run-store';

interface FormatItem extends vscode.QuickPickItem {
  format: ExportFormat;
  extension: string;
}

interface Subject {
  run: RunRef;
  selection: Selection;
}

const RUN_FORMATS: FormatItem[] = [
  {
    label: 'With Sources',
    detail: 'Holds the text of every sampled file, so it shows the same heat anywhere.',
    format: 'heatline',
    extension: 'heatline',
  },
  {
    label: 'Without Sources',
    detail: 'Holds figures, function names and paths, but no source code.',
    format: 'heatline-without-sources',
    extension: 'heatline',
  },
];

const EXPORT_FORMATS: FormatItem[] = [
  {
    label: '.cpuprofile',
    description: 'for Chrome DevTools and speedscope',
    format: 'cpuprofile',
    extension: 'cpuprofile',
  },
  {
    label: 'pprof',
    description: 'for go tool pprof, Pyroscope and Parca',
    format: 'pprof',
    extension: 'pb.gz',
  },
  { label: 'CSV', description: 'for a spreadsheet', format: 'csv', extension: 'csv' },
];

export function saveCommands(store: RunStore, { engine, display }: Services): Commands {
  async function subjectFor(clicked: unknown, title: string): Promise<Subject | undefined> {
    const shown = display.shown?.kind === 'run' ? display.shown : undefined;
    if (!(clicked instanceof RunNode) && shown && !shown.run.live) {
      return shown;
    }
    const node = clicked instanceof RunNode ? clicked : await pickEntry(store, title);
    if (!node) {
      return undefined;
    }
    const isShown =
      shown?.run.paths[0] === node.runs[0].paths[0] &&
      shown.selection.region === node.selection.region;
    return { run: node.runs[0], selection: isShown ? shown.selection : node.selection };
  }

  /** With `isWholeEntry`, each run of a repeated launch gets a numbered file. */
  async function write(
    subject: Subject,
    title: string,
    formats: FormatItem[],
    isWholeEntry = false,
  ): Promise<void> {
    // The title in the list is the newest: a run's file and the run on screen keep their first.
    const entry = store.entryOf(subject.run);
    const listed = entry && repetitionsOf(entry)[entry.paths.indexOf(subject.run.paths[0])];
    const run = listed ?? subject.run;
    const runs = isWholeEntry && entry ? repetitionsOf(entry) : [run];
    const name = runs.length > 1 && entry ? entry.title : run.title;
    const placeHolder = runs.length > 1 ? `${name}: ${runs.length} runs, in numbered files` : name;
    const item = await pickStep(formats, { title, placeHolder });
    const target = item && (await askForFile(title, name, item.extension));
    const paths = target && (await numberedFiles(target.fsPath, runs.length));
    if (item && paths) {
      await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: 'Heatline: writing the file' },
        async () => {
          for (const [index, each] of runs.entries()) {
            await engine.export(
              each,
              subject.selection,
              item.format,
              paths[index],
              listed && each.title,
            );
          }
        },
      );
      vscode.window.setStatusBarMessage('$(check) Heatline: saved', 4000);
    }
  }

  return {
    saveRunAs: async (node) => {
      const subject = await subjectFor(node, 'Save Run As');
      if (subject) {
        const isOneRun = node instanceof RunNode && node.kind !== 'entry';
        await write({ run: subject.run, selection: {} }, 'Save Run As', RUN_FORMATS, !isOneRun);
      }
    },
    export: async (node) => {
      const subject = await subjectFor(node, 'Export');
      if (subject) {
        await write(subject, 'Export', EXPORT_FORMATS);
      }
    },
  };
}

async function askForFile(
  title: string,
  runTitle: string,
  extension: string,
): Promise<vscode.Uri | undefined> {
  const name = runTitle.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'run';
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const defaultUri = vscode.Uri.joinPath(folder, `${name}.${extension}`);
  return vscode.window.showSaveDialog({ title, defaultUri });
}
