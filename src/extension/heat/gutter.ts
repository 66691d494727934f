import * as vscode from 'vscode';
import { STORED_SCHEME, type DocumentHeat } from '../../protocol/requests';
import type { ServerConnection } from '../client/server-connection';
import type { Display } from '../services';
import { HeatDecorations, type HeatStyle } from './heat-decorations';

/**
 * The column needs a decoration on every line, which a file of 200,000 cannot afford. So only this
 * many lines around those on screen get one.
 */
const MARGIN_LINES = 400;

type Doubt = NonNullable<DocumentHeat['mightBe']>;

/** Keeps the heat in every visible editor in step with the run, the text and the scrolling. */
export class Gutter implements vscode.Disposable {
  private readonly heatEmitter = new vscode.EventEmitter<void>();
  /** Fires when the server has given any document's heat. */
  readonly onDidChange = this.heatEmitter.event;
  private decorations = new HeatDecorations(styleSetting());
  private readonly heat = new WeakMap<vscode.TextDocument, DocumentHeat>();
  /** The documents with a request under way, and whether to ask again after it. */
  private readonly asking = new Map<vscode.TextDocument, boolean>();
  private readonly paintedAround = new WeakMap<vscode.TextEditor, vscode.Range[]>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: ServerConnection,
    private readonly display: Display,
    private readonly onDoubt: (doubt: Doubt) => void,
  ) {
    this.listeners = vscode.Disposable.from(
      display.onDidChange(() => this.refreshAll()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshAll()),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) =>
        this.scrolled(textEditor),
      ),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.heat.has(document)) {
          void this.refresh(document);
        }
      }),
    );
  }

  heatOf(document: vscode.TextDocument): DocumentHeat | undefined {
    return this.heat.get(document);
  }

  dispose(): void {
    this.listeners.dispose();
    this.decorations.dispose();
  }

  private refreshAll(): void {
    if (styleSetting() !== this.decorations.style) {
      this.decorations.dispose();
      this.decorations = new HeatDecorations(styleSetting());
    }
    for (const { document } of vscode.window.visibleTextEditors) {
      if (['file', STORED_SCHEME].includes(document.uri.scheme)) {
        void this.refresh(document);
      }
    }
  }

  /** One request at a time for a document, so that quick typing never queues work up. */
  private async refresh(document: vscode.TextDocument): Promise<void> {
    if (this.asking.has(document)) {
      this.asking.set(document, true);
      return;
    }
    do {
      this.asking.set(document, false);
      const heat = await this.ask(document);
      if (heat) {
        this.heat.set(document, heat);
      } else {
        this.heat.delete(document);
      }
      this.heatEmitter.fire();
      if (heat?.mightBe) {
        this.onDoubt(heat.mightBe);
      }
      vscode.window.visibleTextEditors
        .filter((editor) => editor.document === document)
        .forEach((editor) => this.paint(editor));
    } while (this.asking.get(document));
    this.asking.delete(document);
  }

  private async ask(document: vscode.TextDocument): Promise<DocumentHeat | null> {
    const uri = document.uri.toString();
    return this.display.shown
      ? this.server.request('documentHeat', { uri }).catch(() => null)
      : null;
  }

  private scrolled(editor: vscode.TextEditor): void {
    const painted = this.paintedAround.get(editor) ?? [];
    const wanted = around(editor, MARGIN_LINES / 2);
    const isCovered = wanted.every((range) => painted.some((done) => done.contains(range)));
    if (this.heat.has(editor.document) && !isCovered) {
      this.paint(editor);
    }
  }

  private paint(editor: vscode.TextEditor): void {
    const heat = this.heat.get(editor.document);
    // Until the answer for the new text comes, the editor moves the old marks with their lines.
    if (heat && heat.version !== editor.document.version) {
      return;
    }
    const ranges = around(editor, MARGIN_LINES);
    const lines = ranges.flatMap(({ start, end }) =>
      Array.from({ length: end.line - start.line + 1 }, (_, offset) => start.line + offset),
    );
    this.paintedAround.set(editor, ranges);
    this.decorations.paint(editor, heat, [...new Set(lines)]);
  }
}

function around({ visibleRanges, document }: vscode.TextEditor, margin: number): vscode.Range[] {
  return visibleRanges.map(({ start, end }) => {
    const last = Math.min(end.line + margin, document.lineCount - 1);
    return new vscode.Range(Math.max(start.line - margin, 0), 0, last, 0);
  });
}

function styleSetting(): HeatStyle {
  const style = vscode.workspace.getConfiguration('heatline').get('heat.style');
  return style === 'border' ? 'border' : 'column';
}
