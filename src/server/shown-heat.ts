import type { TextDocument } from 'vscode-languageserver-textdocument';
import { InputError, type Run } from '../engine/engine';
import { currentRun, runsOf } from '../protocol/report';
import { runKey } from '../protocol/requests';
import type { AssemblyAt, DocumentHeat, Highlights, ServerSettings } from '../protocol/requests';
import type { RunRef, Shown } from '../protocol/runs';
import { ComparisonPainter } from './comparison-painter';
import { LineMaps, scriptOfDocument, scriptThatMightBe, storedSourceOf } from './documents';
import { comparisonHighlights, runHighlights } from './highlights';
import type { OpenRuns } from './open-runs';
import type { Canvas, Painter } from './painter';
import { RunPainter } from './run-painter';

/** Knows what the editor shows, and finds the painter for a document. */
export class ShownHeat {
  /** Unknown until the editor has said hello. */
  settings: ServerSettings | undefined;
  private shown: Shown | null = null;
  private readonly lineMaps = new LineMaps();

  constructor(private readonly runs: OpenRuns) {}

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
    const { canvas, ref, run } = found;
    if (shown.kind === 'run') {
      return new RunPainter(canvas, ref, run, shown.selection);
    }
    if (storedSourceOf(document.uri)) {
      // In the diff of two runs' sources, each side has its own run's heat.
      const { metric, filter } = shown.options;
      return new RunPainter(canvas, ref, run, { metric, filter });
    }
    const comparison = await this.runs.compare(shown.comparison);
    const heat = comparison.view('scriptHeat', shown.options, { script: canvas.script });
    return new ComparisonPainter(canvas, heat);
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
    return shown.kind === 'run'
      ? runHighlights(ref, run, shown.selection, settings)
      : comparisonHighlights(ref, run, await this.runs.compare(shown.comparison), shown.options);
  }

  async assembly(document: TextDocument | undefined, line: number): Promise<AssemblyAt> {
    const { shown } = this;
    const found = shown && document && (await this.find(shown, document));
    const ran = found?.canvas.lines.toBefore(line);
    if (!found || !ran || shown.kind !== 'run') {
      throw new InputError('The run has no samples here; put the cursor in a function with heat.');
    }
    const assembly = await found.run.assembly(shown.selection, found.canvas.script, ran.line);
    return { ...assembly, script: found.canvas.script, line: ran.line };
  }

  private async find(
    shown: Shown,
    document: TextDocument,
  ): Promise<{ canvas: Canvas; ref: RunRef; run: Run } | null> {
    const stored = storedSourceOf(document.uri);
    const ref = stored
      ? runsOf(shown).find((candidate) => runKey(candidate) === runKey(stored.run))
      : currentRun(shown);
    const run = ref && (await this.runs.get(ref));
    const script = ref && run && scriptOfDocument(ref, run, document.uri)?.script;
    if (!ref || !run || script === undefined || !this.settings) {
      return null;
    }
    const lines = this.lineMaps.of(document, run, script);
    return { canvas: { document, script, lines, settings: this.settings }, ref, run };
  }
}
