import type { CodeLens, Diagnostic } from 'vscode-languageserver';
import type { ComparisonRow, ComparisonScriptHeat } from '../engine/engine';
import { changeText, measureText } from '../presentation/figure-text';
import { heatStep, paletteOf } from '../presentation/heat-steps';
import { markIfInferred } from '../presentation/shown-figure';
import { verdictWord } from '../presentation/verdict-text';
import { compactAmount, functionsWorthALens, paintedColumn, spanOf } from './comparison-painter';
import { marksOf, placedAt, placeRows, type Placed } from './line-marks';
import { asText } from './markdown';
import { placeLenses, type Canvas, type Paint, type Painter } from './painter';

/** A line with less than this part of the hottest line's heat gets a bare number. */
const FAINT_FRACTION = 0.02;

/**
 * One side of the source diff. Both sides have their own figures on one scale. With shares of each
 * run, a gain on one line would make every other line look hotter.
 */
export class ComparisonSidePainter implements Painter {
  constructor(
    private readonly canvas: Canvas,
    private readonly scriptHeat: ComparisonScriptHeat,
    private readonly side: 'base' | 'head',
  ) {}

  heat(): Paint {
    const { summary, largestAmount } = this.scriptHeat;
    const palette = paletteOf(summary.metric);
    const marks = marksOf(this.paintedRows(), (row) => {
      const fraction = row[this.side] / largestAmount;
      const isFaint = fraction < FAINT_FRACTION;
      return {
        text: markIfInferred(row, summary.column) + compactAmount(row[this.side], summary),
        colour: isFaint ? null : `${palette}${heatStep(fraction, 1)}`,
        rulerColour: isFaint ? null : `${palette}Mark`,
      };
    });
    return { marks, expressions: [], column: paintedColumn(this.canvas, summary) };
  }

  lenses(): CodeLens[] {
    const { side, scriptHeat } = this;
    const lenses = functionsWorthALens(scriptHeat)
      .toSorted((a, b) => b[side] - a[side])
      .map((row) => ({
        name: row.name,
        line: row[`${side}Place`]?.line ?? null,
        figures: measureText(row[side], scriptHeat.summary),
      }));
    return placeLenses(this.canvas, lenses);
  }

  hover(line: number): string | null {
    const { summary } = this.scriptHeat;
    const row = placedAt(this.paintedRows(), line)?.row;
    return row ? asText(`${changeText(row, summary)} · ${verdictWord(row, summary)}`) : null;
  }

  diagnostics(): Diagnostic[] {
    return [];
  }

  private paintedRows(): Placed<ComparisonRow>[] {
    const rows = this.scriptHeat.lines.filter((row) => row[this.side] > 0);
    return placeRows(this.canvas.lines, rows, (row) => spanOf(row[`${this.side}Place`]));
  }
}
