import type { CodeLens, Command, Diagnostic } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Run, ScriptRef, Selection } from '../engine/engine';
import type { DocumentHeat, ServerSettings } from '../protocol/requests';
import { SHOW_REPORT_COMMAND, toEditorLine } from '../protocol/requests';
import { printable } from '../presentation/listing-text';
import type { RunRef } from '../protocol/runs';
import type { LineMap } from './documents';

/** A document, and the script that it shows. */
export interface Canvas {
  document: TextDocument;
  script: ScriptRef;
  lines: LineMap;
  settings: ServerSettings;
}

export interface ShownRun {
  ref: RunRef;
  run: Run;
  selection: Selection;
}

export type Paint = Pick<DocumentHeat, 'marks' | 'expressions' | 'column' | 'fileVersion'>;

/** What a run or a comparison puts on one document. Lines count from 1, as the document is now. */
export interface Painter {
  heat(): Paint;
  lenses(): CodeLens[];
  /** Markdown. */
  hover(line: number): string | null;
  diagnostics(): Diagnostic[];
}

export const STALE_REASON =
  'This code was edited after it ran, so its figures are of the old text.';
export const STALE_NOTE = `**Stale.** ${STALE_REASON}`;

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
  tooltip?: string;
  /** Its body was edited. An edit of its first line is found without this. */
  isStale?: boolean;
  /** A second lens beside it. */
  action?: Command;
}

/**
 * `functions` has the most important first. A narrow editor cuts a lens off, so the name comes last,
 * and only where the line under it leaves a doubt.
 */
export function placeLenses({ document, lines }: Canvas, functions: FunctionLens[]): CodeLens[] {
  const byLine = new Map<number, FunctionLens[]>();
  for (const lens of functions) {
    const now = lens.line === null ? null : lines.toAfter(lens.line);
    const others = (now && byLine.get(now.line)) ?? [];
    if (now && others.length < MAX_LENSES_PER_LINE) {
      byLine.set(now.line, [...others, { ...lens, isStale: lens.isStale === true || now.changed }]);
    }
  }
  return [...byLine].flatMap(([line, lenses]) => {
    const isEvident = lenses.length === 1 && namesFunction(textOfLine(document, line), lenses[0]);
    return lenses.flatMap((lens) => commandsOf(lens, !isEvident)).map((it) => lensAt(line, it));
  });
}

function namesFunction(text: string, { name }: FunctionLens): boolean {
  const ownName = name.split('.').at(-1) ?? name;
  return text.match(/[\p{ID_Continue}$#]+/gu)?.includes(ownName) ?? false;
}

function commandsOf(lens: FunctionLens, isNamed: boolean): Command[] {
  const { name, figures, functionId, isStale, action } = lens;
  const shortName = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name;
  const title = [isStale && 'stale', figures, isNamed && shortName].filter(Boolean).join(' · ');
  const tooltip = [name, isStale && STALE_REASON, lens.tooltip].filter(Boolean).join('\n');
  const args = functionId === undefined ? [] : [functionId];
  const main = { title, tooltip, command: SHOW_REPORT_COMMAND, arguments: args };
  return action ? [main, action] : [main];
}

export function lensAt(line: number, command: Command): CodeLens {
  const start = { line: toEditorLine(line), character: 0 };
  const title = withoutIcons(printable(command.title));
  return { range: { start, end: start }, command: { ...command, title } };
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
