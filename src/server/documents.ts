import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import {
  LineTracker,
  type Run,
  type ScriptRef,
  type Selection,
  type TrackedLine,
} from '../engine/engine';
import { STORED_SCHEME, type StoredSource } from '../protocol/requests';

/** How the lines of a script as it ran relate to those of a text as it is now. */
export interface LineMap {
  toAfter(line: number): TrackedLine | null;
  toBefore(line: number): TrackedLine | null;
}

const unchanged = (line: number): TrackedLine => ({ line, changed: false });
const SAME_LINES: LineMap = { toAfter: unchanged, toBefore: unchanged };

export function lineMap(before: string | undefined, after: string): LineMap {
  return before === undefined || before === after ? SAME_LINES : new LineTracker(before, after);
}

export function storedSourceOf(uri: string): StoredSource | undefined {
  const { scheme, query } = URI.parse(uri);
  return scheme === STORED_SCHEME ? (JSON.parse(query) as StoredSource) : undefined;
}

/** Windows and macOS hand out the same path in different letter cases. */
function comparable(path: string): string {
  return process.platform === 'linux' ? path : path.toLowerCase();
}

const scriptLists = new WeakMap<Run, ScriptRef[]>();

export function scriptsOf(run: Run): ScriptRef[] {
  const scripts = scriptLists.get(run) ?? run.view('overview', {}, {}).scripts;
  scriptLists.set(run, scripts);
  return scripts;
}

export function storedScript(run: Run, { file, version }: StoredSource): ScriptRef | undefined {
  const versions = version === undefined ? undefined : { [file]: version };
  return shownScripts(run, { versions }).findLast((script) => script.file === file);
}

/** Of a file that ran in several versions, only the one that the selection names, or the newest. */
export function shownScripts(run: Run, { versions }: Selection): ScriptRef[] {
  const scripts = scriptsOf(run);
  const hasVersions = scripts.some(({ version }) => version !== null);
  return hasVersions ? run.view('shownScripts', { versions }, {}) : scripts;
}

/** The script of a run that a document shows. */
export function scriptOfDocument(
  run: Run,
  selection: Selection,
  uri: string,
): ScriptRef | undefined {
  const stored = storedSourceOf(uri);
  if (stored) {
    return storedScript(run, stored);
  }
  const path = comparable(URI.parse(uri).fsPath);
  return shownScripts(run, selection).findLast(
    ({ localPath }) => localPath && comparable(localPath) === path,
  );
}

export function scriptThatMightBe(run: Run, uri: string): ScriptRef | undefined {
  const path = comparable(URI.parse(uri).fsPath);
  return scriptsOf(run).find(({ candidates }) => candidates.map(comparable).includes(path));
}

/** Keeps each open document's line map until the document or the run changes. */
export class LineMaps {
  private readonly maps = new WeakMap<
    TextDocument,
    { version: number; before: string | undefined; map: LineMap }
  >();
  /** For a run without the text: the document as it was first seen is all there is to go by. */
  private readonly firstSeen = new WeakMap<Run, Map<number, string>>();

  of(document: TextDocument, run: Run, script: number): LineMap {
    const before = run.textOf(script) ?? this.textFirstSeen(document, run, script);
    const known = this.maps.get(document);
    if (known?.version === document.version && known.before === before) {
      return known.map;
    }
    const map = lineMap(before, document.getText());
    this.maps.set(document, { version: document.version, before, map });
    return map;
  }

  private textFirstSeen(document: TextDocument, run: Run, script: number): string {
    const texts = this.firstSeen.get(run) ?? new Map<number, string>();
    const text = texts.get(script) ?? document.getText();
    this.firstSeen.set(run, texts.set(script, text));
    return text;
  }
}
