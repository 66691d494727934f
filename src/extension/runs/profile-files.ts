import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { RunRef } from '../../protocol/runs';

const FILTERS = {
  Profiles: [
    'heatline',
    'cpuprofile',
    'heapprofile',
    'json',
    'gz',
    'pprof',
    'pb',
    'log',
    'csv',
    'tsv',
    'txt',
  ],
  'All Files': ['*'],
};

export async function chooseProfileFiles(title: string): Promise<vscode.Uri[] | undefined> {
  return vscode.window.showOpenDialog({ title, canSelectMany: true, filters: FILTERS });
}

/** Several files, or a folder, open as one run with a thread each. */
export function runOfFiles(files: vscode.Uri[]): RunRef {
  const paths = files.map(({ fsPath }) => fsPath);
  const others = paths.length > 1 ? ` and ${paths.length - 1} more` : '';
  return { paths, title: basename(paths[0]) + others };
}

/** What an explorer menu was opened on: the whole selection if there is one. */
export function filesAmong([clicked, selected]: unknown[]): vscode.Uri[] {
  const candidates: unknown[] = Array.isArray(selected) ? selected : [clicked];
  return candidates.filter((candidate) => candidate instanceof vscode.Uri);
}
