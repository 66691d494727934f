import { DiagnosticSeverity, type CodeLens, type Diagnostic } from 'vscode-languageserver';
import type { DeoptRow, Figure, FigureName, LineRow, ScriptHeat } from '../engine/engine';
import { compactText, compactValue, shareText } from '../presentation/figure-text';
import { heatStep, paletteOf } from '../presentation/heat-steps';
import { toEditorLine, type DocumentHeat } from '../protocol/requests';
import { markIfInferred, shownFigure, shownGaps, shownName } from '../presentation/shown-figure';
import { gapsHover, lineHover } from './line-hover';
import { marksOf, placedAt, placeRows, type Placed } from './line-marks';
import { STALE_NOTE, textOfLine, tokenAt } from './painter';
import type { Canvas, Paint, Painter, ShownRun } from './painter';
import { functionLenses, versionLenses } from './run-lenses';

/** Colder lines would fill the ruler of a large file from top to bottom. */
const RULER_SHARE = 0.005;
/** A line with less than this part of the hottest line's heat gets a bare number. */
const FAINT_FRACTION = 0.02;
/** A deoptimisation that happened once is shown only on a line with this much self time. */
const DEOPT_LINE_SHARE = 0.01;
/** A minified file has thousands of functions on one line. */
const MAX_FUNCTIONS_PER_HOVER = 3;

export class RunPainter implements Painter {
  private readonly scriptHeat: ScriptHeat;
  private readonly column: FigureName;

  constructor(
    private readonly canvas: Canvas,
    private readonly shown: ShownRun,
  ) {
    const { script, settings } = canvas;
    this.scriptHeat = shown.run.view('scriptHeat', shown.selection, { script: script.script });
    // All the lines of a file have the same figures.
    const row = this.scriptHeat.lines.at(0);
    this.column = row ? shownName(row, settings.column) : settings.column;
  }

  heat(): Paint {
    const { column, scriptHeat } = this;
    const { file, version } = this.canvas.script;
    const palette = paletteOf(scriptHeat.basis.metric);
    const marks = marksOf(this.paintedRows(), (row) => {
      const figure = shownFigure(row, column);
      return {
        text: markIfInferred(row, column) + this.numberText(figure),
        colour: colourOf(palette, figure.share, scriptHeat.hottestShare[column]),
        rulerColour: figure.share >= RULER_SHARE ? `${palette}Mark` : null,
      };
    });
    // An expression is the hottest by cost, which says nothing of a line's other figures.
    const isByCost = column === 'cost' || this.canvas.script.category !== 'own';
    const expressions = (isByCost ? scriptHeat.hotExpressions : []).flatMap(
      (expression) => this.rangeNow(expression.line, expression.column) ?? [],
    );
    return { marks, expressions, column, fileVersion: version ? { ...version, file } : undefined };
  }

  lenses(): CodeLens[] {
    const { canvas, shown, scriptHeat } = this;
    return [...versionLenses(canvas, shown), ...functionLenses(canvas, shown, scriptHeat)];
  }

  hover(line: number): string | null {
    const { script, lines, settings } = this.canvas;
    const { ref, run, selection } = this.shown;
    const placed = placedAt(this.paintedRows(), line);
    const ran = placed ? { line: placed.row.line, changed: placed.changed } : lines.toBefore(line);
    if (!ran) {
      return null;
    }
    const details = run.view('lineDetails', selection, { script: script.script, line: ran.line });
    const starting = this.scriptHeat.functions.filter((func) => func.line === ran.line);
    const paragraphs = [
      ...(details ? lineHover(ref, details) : []),
      ...starting
        .slice(0, MAX_FUNCTIONS_PER_HOVER)
        .flatMap((func) => gapsHover(ref, func, shownGaps(func, settings.column))),
    ];
    const stale = ran.changed ? [STALE_NOTE] : [];
    return paragraphs.length > 0 ? [...stale, ...paragraphs].join('\n\n') : null;
  }

  diagnostics(): Diagnostic[] {
    const isHot = (row: LineRow): boolean => row.self.share >= DEOPT_LINE_SHARE;
    const hotLines = new Set(this.scriptHeat.lines.filter(isHot).map(({ line }) => line));
    return this.scriptHeat.deopts.flatMap((deopt) => {
      // Every hot loop is left once for code that has not run yet, which is no fault.
      const matters = deopt.hot && (deopt.count > 1 || hotLines.has(deopt.line ?? 0));
      const now = matters && deopt.line !== null && this.rangeNow(deopt.line, deopt.column ?? 1);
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

  private paintedRows(): Placed<LineRow>[] {
    const rows = this.scriptHeat.lines.filter((row) => {
      const { value, samples } = shownFigure(row, this.column);
      return value > 0 || samples;
    });
    return placeRows(this.canvas.lines, rows, (row) => row);
  }

  private numberText({ share, samples, value }: Figure): string {
    const { unit } = this.canvas.settings;
    if (unit === 'samples' && samples !== null) {
      return compactText(samples);
    }
    // A bare percentage would pass for time.
    const { metric } = this.scriptHeat.basis;
    return unit === 'milliseconds' || metric.unit === 'bytes'
      ? compactValue(value, metric)
      : shareText(share);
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
    const shift = indentOf(text) - indentOf(this.shown.run.lineOf(script.script, line) ?? text);
    return { line: toEditorLine(now.line), ...tokenAt(text, Math.max(column + shift, 1)) };
  }
}

function colourOf(palette: string, share: number, hottestShare: number): string | null {
  return share < FAINT_FRACTION * hottestShare
    ? null
    : `${palette}${heatStep(share, hottestShare)}`;
}

function deoptMessage({ name, count, explanation }: DeoptRow): string {
  const times = count === 1 ? 'once' : `${count} times`;
  return `V8 threw away the optimised code of ${name} here ${times}, because ${explanation}.`;
}
