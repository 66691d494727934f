import { readFile } from 'node:fs/promises';
import type { TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { InputError, type FileVersion, type Run } from '../engine/engine';
import { toEditorLine, type RunPlace, type Whereabouts } from '../protocol/requests';
import { lineMap, scriptsOf } from './documents';

/**
 * Where a line of a run is now: in its file if it is still there, else in the run's own text.
 * The file has moved on from an older version, so that is always shown as it ran.
 */
export async function locate(
  run: Run,
  { script, line }: RunPlace,
  documents: TextDocuments<TextDocument>,
): Promise<Whereabouts> {
  const found = scriptsOf(run).at(script);
  if (!found) {
    throw new InputError('That file is not in this run; open the run again.');
  }
  const { file, localPath, candidates, hasText, version } = found;
  if (candidates.length > 0) {
    return { kind: 'ambiguous', file, candidates };
  }
  const textNow =
    localPath === null || isOlderVersion(version)
      ? undefined
      : await currentText(localPath, documents);
  if (localPath !== null && textNow !== undefined) {
    const now = line === null ? { line: 1 } : lineMap(run.textOf(script), textNow).toAfter(line);
    if (now) {
      return { kind: 'file', path: localPath, line: toEditorLine(now.line) };
    }
  }
  if (!hasText) {
    throw new InputError(
      `The run has no text for ${file} and no file here matches it; ` +
        'open its folder, or say where it is in the setting heatline.sourceRoots.',
    );
  }
  return { kind: 'stored', file, version: version?.number, line: toEditorLine(line ?? 1) };
}

export function isOlderVersion(version: FileVersion | null): boolean {
  return version !== null && version.number < version.count;
}

export async function currentText(
  path: string,
  documents: TextDocuments<TextDocument>,
): Promise<string | undefined> {
  const open = documents.get(URI.file(path).toString());
  return open?.getText() ?? readFile(path, 'utf8').catch(() => undefined);
}
