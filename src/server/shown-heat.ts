import type { TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { InputError, type FigureName, type Selection } from '../engine/engine';
import { currentRun, runsOf } from '../protocol/report';
import { runKey } from '../protocol/requests';
import type { AssemblyAt, DocumentHeat, Highlights, ServerSettings } from '../protocol/requests';
import type { VersionChoice } from '../protocol/requests';
import type { Shown } from '../protocol/runs';
import { comparisonHighlights } from './comparison-highlights';
import { ComparisonPainter } from './comparison-painter';
import { ComparisonSidePainter } from './comparison-side-painter';
import { LineMaps, scriptOfDocument, scriptThatMightBe, storedSourceOf } from './documents';
import { EditedHotLines } from './edited-hot-lines';
import { describeVersion, versionsOf } from './file-versions';
import { runHighlights } from './highlights';
import type { OpenRuns } from './open-runs';
import type { Canvas, Painter, ShownRun } from './painter';
import { RunPainter } from './run-painter';
import { showsWaits } from './wait-highlights';
import { WaitPainter } from './wait-painter';

/** Knows what the editor shows, and finds the painter for a document. */
export class ShownHeat {
  /** Unknown until the editor has said hello. */
  settings: ServerSettings | undefined;
  private shown: Shown | null = null;
  private readonly lineMaps = new LineMaps();
  private readonly editedHotLines: EditedHotLines;

  constructor(
    private readonly runs: OpenRuns,
    documents: TextDocuments<TextDocument>,
  ) {
    this.editedHotLines = new EditedHotLines(documents, this.lineMaps);
  }

  /** Its runs are read again when they are first needed. */
  restore(shown: Shown | null): void {
    this.shown = shown;
  }

  /** A selection with a fault is refused here, once, and what was shown before stays. */
  async show(shown: Shown | null): Promise<void> {
    if (shown?.kind === 'run') {
      (await this.runs.get(shown.run)).view('cautions', shown.selection, {});
    } else if (shown) {
      const comparison = await this.runs.compare(shown.comparison);
      comparison.view('table', shown.options, { table: 'files', limit: 0 });
    }
    this.shown = shown;
  }

  async painterFor(document: TextDocument | undefined): Promise<Painter | null> {
    const { shown } = this;
    const found = shown && document && this.settings?.visible && (await this.find(shown, document));
    if (!found) {
      return null;
    }
    const { canvas } = found;
    const isFound = (side: 'base' | 'head'): boolean =>
      shown.kind === 'comparison' && shown.comparison[side][0] === found.ref;
    const side = (['head', 'base'] as const).find(isFound);
    if (shown.kind === 'run' || !side) {
      return showsWaits(found) ? new WaitPainter(canvas, found) : new RunPainter(canvas, found);
    }
    const comparison = await this.runs.compare(shown.comparison);
    const heat = comparison.view('scriptHeat', shown.options, {
      script: canvas.script.script,
      side,
    });
    // In the diff of two runs' sources, each side has its own figures.
    return storedSourceOf(document.uri)
      ? new ComparisonSidePainter(canvas, heat, side)
      : new ComparisonPainter(canvas, heat, found);
  }

  async documentHeat(document: TextDocument): Promise<DocumentHeat | null> {
    const { shown } = this;
    // Taken first: after an edit during the wait, the editor drops this answer and asks again.
    const { version } = document;
    const painter = await this.painterFor(document);
    if (painter || !shown) {
      return painter && { version, ...painter.heat() };
    }
    const ref = currentRun(shown);
    const doubt = scriptThatMightBe(await this.runs.get(ref), document.uri);
    const mightBe = doubt && { run: ref, script: doubt.script, line: null, file: doubt.file };
    return { version, marks: [], expressions: [], mightBe };
  }

  async highlights(): Promise<Highlights | null> {
    const { shown, settings } = this;
    if (!shown || !settings) {
      return null;
    }
    const ref = currentRun(shown);
    const run = await this.runs.get(ref);
    const highlights =
      shown.kind === 'run'
        ? runHighlights({ ref, run, selection: shown.selection }, settings.column)
        : comparisonHighlights(ref, run, await this.runs.compare(shown.comparison), shown.options);
    return { ...highlights, hotLines: await this.editedHotLines.follow(run, highlights.hotLines) };
  }

  async versions(file: string): Promise<VersionChoice[]> {
    const { shown } = this;
    if (shown?.kind !== 'run') {
      return [];
    }
    const run = await this.runs.get(shown.run);
    const shownRun = { ref: shown.run, run, selection: shown.selection };
    return versionsOf(run, file).map((script) => describeVersion(shownRun, script));
  }

  async assembly(document: TextDocument | undefined, line: number): Promise<AssemblyAt> {
    const { shown } = this;
    const found = shown && document && (await this.find(shown, document));
    const ran = found?.canvas.lines.toBefore(line);
    if (!found || !ran || shown.kind !== 'run') {
      throw new InputError('The run has no samples here; put the cursor in a function with heat.');
    }
    const { script } = found.canvas.script;
    const assembly = await found.run.assembly(shown.selection, script, ran.line);
    return { ...assembly, script, line: ran.line };
  }

  private async find(
    shown: Shown,
    document: TextDocument,
  ): Promise<(ShownRun & { canvas: Canvas }) | null> {
    const stored = storedSourceOf(document.uri);
    const ref = stored
      ? runsOf(shown).find((candidate) => runKey(candidate) === runKey(stored.run))
      : currentRun(shown);
    const run = ref && (await this.runs.get(ref));
    const { selection, column } = choicesOf(shown);
    const script = run && scriptOfDocument(run, selection, document.uri);
    if (!ref || !run || !script || !this.settings) {
      return null;
    }
    const lines = this.lineMaps.of(document, run, script.script);
    const settings = { ...this.settings, column: column ?? this.settings.column };
    return { canvas: { document, script, lines, settings }, ref, run, selection };
  }
}

/** A comparison has its own choice of figure, which goes before the editor's. */
function choicesOf(shown: Shown): { selection: Selection; column?: FigureName } {
  if (shown.kind === 'run') {
    return { selection: shown.selection };
  }
  const { metric, filter, column = 'cost' } = shown.options;
  return { selection: { metric, filter }, column };
}
