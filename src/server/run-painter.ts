import { DiagnosticSeverity, type CodeLens, type Diagnostic } from 'vscode-languageserver';
import type { DeoptRow, Figure, FunctionRow, Run, ScriptHeat, Selection } from '../engine/engine';
import { compactText, compactTime, shareText } from '../protocol/figure-text';
import { heatStep } from '../protocol/heat-steps';
import { STALE_COLOUR, toEditorLine, type DocumentHeat, type HeatMark } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { figureText, lineHover } from './line-hover';
import { placeLenses, STALE_NOTE, textOfLine, tokenAt } from './painter';
import type { Canvas, Painter } from './painter';

/** Colder lines would fill the ruler of a large file from top to bottom. */
const RULER_SHARE = 0.005;
/** A line with less than this part of the hottest line's heat gets a bare number. */
const FAINT_FRACTION = 0.02;

export class RunPainter implements Painter {
  private readonly scriptHeat: ScriptHeat;

  constructor(
    private readonly canvas: Canvas,
    private readonly ref: RunRef,
    private readonly run: Run,
    private readonly selection: Selection,
  ) {
    this.scriptHeat = run.view('scriptHeat', selection, { script: canvas.script });
  }

  heat(): Pick<DocumentHeat, 'marks' | 'expressions'> {
    const { lines, settings } = this.canvas;
    const marks = new Map<number, HeatMark>();
    for (const row of this.scriptHeat.lines) {
      const column = settings.column === 'total' && row.total ? 'total' : 'self';
      const figure = row[column] ?? row.self;
      const now = lines.toAfter(row.line);
      if (now && (figure.value > 0 || figure.samples)) {
        const colour = colourOf(figure.share, this.scriptHeat.hottestShare[column]);
        // Several lines that were rewritten as one have no true figure between them.
        const text = marks.has(now.line) ? '' : this.numberText(figure);
        marks.set(now.line, {
          line: toEditorLine(now.line),
          text: now.changed ? `${text}?` : text,
          colour: now.changed ? STALE_COLOUR : colour,
          rulerColour: figure.share >= RULER_SHARE && !now.changed ? 'heatMark' : null,
        });
      }
    }
    const expressions = this.scriptHeat.hotExpressions.flatMap(
      ({ line, column }) => this.rangeNow(line, column) ?? [],
    );
    return { marks: [...marks.values()], expressions };
  }

  lenses(): CodeLens[] {
    const functions = this.scriptHeat.functions.toSorted((a, b) => b.self.value - a.self.value);
    return placeLenses(
      this.canvas,
      functions.map((func) => ({ ...func, figures: this.lensFigures(func) })),
    );
  }

  hover(line: number): string | null {
    const { script, lines } = this.canvas;
    const ran = lines.toBefore(line);
    const details = ran && this.run.view('lineDetails', this.selection, { script, line: ran.line });
    if (!ran || !details) {
      return null;
    }
    const stale = ran.changed ? [`**Stale.** ${STALE_NOTE}`] : [];
    return [...stale, ...lineHover(this.ref, details)].join('\n\n');
  }

  diagnostics(): Diagnostic[] {
    return this.scriptHeat.deopts.flatMap((deopt) => {
      const now = deopt.hot && deopt.line !== null && this.rangeNow(deopt.line, deopt.column ?? 1);
      if (!now) {
        return [];
      }
      return {
        range: {
          start: { line: now.line, character: now.start },
          end: { line: now.line, character: now.end },
        },
        severity: deopt.count > 1 ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information,
        source: 'Heatline',
        code: deopt.reason,
        message: deoptMessage(deopt),
      };
    });
  }

  private numberText({ share, samples, value }: Figure): string {
    const { unit } = this.canvas.settings;
    if (unit === 'samples' && samples !== null) {
      return compactText(samples);
    }
    if (unit !== 'milliseconds') {
      return shareText(share);
    }
    return this.scriptHeat.basis.metric.unit === 'ms' ? compactTime(value) : compactText(value);
  }

  private lensFigures({ self, total, tiers, unplaced }: FunctionRow): string {
    const { metric } = this.scriptHeat.basis;
    return [
      `self ${figureText(self, metric)}`,
      ...(total ? [`total ${figureText(total, metric)}`] : []),
      ...unplaced.map(({ name, share }) => `${shareText(share)} ${name}`),
      ...(tiers.length > 0 ? ['recompiled'] : []),
    ].join(' · ');
  }

  /** A column holds only on a line that is unedited, and moves with the line's indentation. */
  private rangeNow(line: number, column: number): DocumentHeat['expressions'][number] | null {
    const { document, lines, script } = this.canvas;
    const now = lines.toAfter(line);
    if (!now || now.changed) {
      return null;
    }
    const text = textOfLine(document, now.line);
    const indentOf = (it: string): number => it.length - it.trimStart().length;
    const shift = indentOf(text) - indentOf(this.run.lineOf(script, line) ?? text);
    return { line: toEditorLine(now.line), ...tokenAt(text, Math.max(column + shift, 1)) };
  }
}

function colourOf(share: number, hottestShare: number): string | null {
  return share < FAINT_FRACTION * hottestShare ? null : `heat${heatStep(share, hottestShare)}`;
}

function deoptMessage({ name, count, explanation }: DeoptRow): string {
  const times = count === 1 ? 'once' : `${count} times`;
  return `V8 threw away the optimised code of ${name} here ${times}, because ${explanation}.`;
}
