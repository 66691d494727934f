import { existsSync } from 'node:fs';
import { basename, format, parse } from 'node:path';
import * as vscode from 'vscode';

/**
 * `run.heatline` gives `run-1.heatline`, `run-2.heatline` and so on, as `heatline record --repeat`
 * names them. The save dialog has not seen these names, so it asks before any is replaced.
 */
export async function numberedFiles(path: string, count: number): Promise<string[] | undefined> {
  if (count === 1) {
    return [path];
  }
  const { dir, name, ext } = parse(path);
  const paths = Array.from({ length: count }, (_, index) =>
    format({ dir, name: `${name}-${index + 1}`, ext }),
  );
  const taken = paths.filter((numbered) => existsSync(numbered)).map((it) => basename(it));
  if (taken.length === 0) {
    return paths;
  }
  const options = { modal: true, detail: taken.join('\n') };
  const answer = await vscode.window.showWarningMessage('Replace these files?', options, 'Replace');
  return answer && paths;
}
