import type { CodeLens, Diagnostic } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { DocumentHeat, ServerSettings } from '../protocol/requests';
import { SHOW_REPORT_COMMAND, toEditorLine } from '../protocol/requests';
import { printable } from '../protocol/listing-text';
import type { LineMap } from './documents';

/** A document, and the script that it shows. */
export interface Canvas {
  document: TextDocument;
  script: number;
  lines: LineMap;
  settings: ServerSettings;
}

/** What a run or a comparison puts on one document. Lines count from 1, as the document is now. */
export interface Painter {
  heat(): Pick<DocumentHeat, 'marks' | 'expressions'>;
  lenses(): CodeLens[];
  /** Markdown. */
  hover(line: number): string | null;
  diagnostics(): Diagnostic[];
}

export const STALE_NOTE = 'This line was edited after the run, so its figures are of the old text.';

/** A minified file has thousands of functions on one line. */
const MAX_LENSES_PER_LINE = 3;
const MAX_NAME_LENGTH = 60;

/** A backslash keeps the editor from drawing `$(flame)` in a lens as an icon. */
const withoutIcons = (text: string): string => text.replace(/\$\([\w~-]+\)/g, '\\$&');

export interface FunctionLens {
  name: string;
  /** As it ran. */
  line: number | null;
  figures: string;
  functionId?: number;
}

/** `functions` has the most important first. */
export function placeLenses({ lines }: Canvas, functions: FunctionLens[]): CodeLens[] {
  const counts = new Map<number, number>();
  return functions.flatMap(({ name, line, figures, functionId }) => {
    const now = line === null ? null : lines.toAfter(line);
    const count = (counts.get(now?.line ?? 0) ?? 0) + 1;
    if (!now || count > MAX_LENSES_PER_LINE) {
      return [];
    }
    counts.set(now.line, count);
    const shortName = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name;
    const title = `${shortName}: ${figures}${now.changed ? ' · stale' : ''}`;
    const start = { line: toEditorLine(now.line), character: 0 };
    return {
      range: { start, end: start },
      command: {
        title: withoutIcons(printable(title)),
        command: SHOW_REPORT_COMMAND,
        arguments: functionId === undefined ? [] : [functionId],
      },
    };
  });
}

export function textOfLine(document: TextDocument, line: number): string {
  const start = { line: toEditorLine(line), character: 0 };
  return document.getText({ start, end: { line: start.line + 1, character: 0 } });
}

/** Where the name, call or operator at a 1-based column ends. Characters count from 0. */
export function tokenAt(text: string, column: number): { start: number; end: number } {
  const start = column - 1;
  const token = /^(?:[\p{ID_Continue}$.]+|[-+*/%&|^<>=!~?]+|\S)/u.exec(
    text.slice(start, start + 80),
  );
  return { start, end: start + (token?.[0].length ?? 0) };
}
