import { DiagnosticSeverity, type CodeLens, type Diagnostic } from 'vscode-languageserver';
import type { WaitRow, Waits } from '../engine/engine';
import { compactTime } from '../presentation/figure-text';
import { heatStep } from '../presentation/heat-steps';
import { besideWaitText, inARowText, marked } from '../presentation/wait-text';
import { toEditorLine } from '../protocol/requests';
import { marksOf, placedAt, placeRows, type Placed } from './line-marks';
import { STALE_NOTE, textOfLine } from './painter';
import type { Canvas, Paint, Painter, ShownRun } from './painter';
import { versionLenses } from './run-lenses';
import { waitHover } from './wait-hover';

/** A line with less than this part of the largest cost gets a bare number. */
const FAINT_FRACTION = 0.02;

/** Puts on each line how long it waited in all. The colour goes by cost, as the ranking does. */
export class WaitPainter implements Painter {
  private readonly waits: Waits;
  private readonly placed: Placed<WaitRow>[];

  constructor(
    private readonly canvas: Canvas,
    private readonly shown: ShownRun,
  ) {
    this.waits = shown.run.view('waits', shown.selection, { script: canvas.script.script });
    this.placed = placeRows(canvas.lines, this.waits.rows, (row) => row);
  }

  heat(): Paint {
    const { largestCostMs } = this.waits;
    const { file, version } = this.canvas.script;
    const marks = marksOf(this.placed, (row) => {
      const isFaint = row.costMs <= FAINT_FRACTION * largestCostMs;
      return {
        text: marked(row, compactTime(row.waitMs)),
        note: besideWaitText(row),
        colour: isFaint ? null : `heat${heatStep(row.costMs, largestCostMs)}`,
        rulerColour: isFaint ? null : 'heatMark',
      };
    });
    return { marks, expressions: [], fileVersion: version ? { ...version, file } : undefined };
  }

  lenses(): CodeLens[] {
    return versionLenses(this.canvas, this.shown);
  }

  hover(line: number): string | null {
    const placed = placedAt(this.placed, line);
    if (!placed) {
      return null;
    }
    const stale = placed.changed ? [STALE_NOTE] : [];
    return [...stale, ...waitHover(this.shown.ref, placed.row, this.waits.basis)].join('\n\n');
  }

  /** An edited line loses its mark, since the edit may be the cure. */
  diagnostics(): Diagnostic[] {
    return this.placed.flatMap(({ row: { inARow }, lines: [now], changed }) => {
      if (!inARow?.isNotable || changed) {
        return [];
      }
      const text = textOfLine(this.canvas.document, now);
      const keyword = /\bawait\b/.exec(text);
      const start = keyword?.index ?? Math.max(0, text.search(/\S/));
      const end = keyword ? start + keyword[0].length : text.trimEnd().length;
      const line = toEditorLine(now);
      return {
        range: { start: { line, character: start }, end: { line, character: end } },
        severity: DiagnosticSeverity.Information,
        source: 'Heatline',
        message: inARowText(inARow),
      };
    });
  }
}
