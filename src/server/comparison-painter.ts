import type { CodeLens, Diagnostic } from 'vscode-languageserver';
import type {
  ComparedPlace,
  ComparisonRow,
  ComparisonScriptHeat,
  ComparisonSummary,
  FigureName,
} from '../engine/engine';
import {
  changeText,
  compactText,
  compactValue,
  INFERRED_NOTE,
  shareText,
  signed,
} from '../presentation/figure-text';
import { differenceStep } from '../presentation/heat-steps';
import { evidenceText, tendencyOf, verdictWord } from '../presentation/verdict-text';
import { STALE_COLOUR } from '../protocol/requests';
import { markIfInferred } from '../presentation/shown-figure';
import { isEdited } from './function-edits';
import { marksOf, placedAt, placeRows, type LineSpan, type Placed } from './line-marks';
import { asMessage, asText } from './markdown';
import {
  placeLenses,
  STALE_NOTE,
  type Canvas,
  type Paint,
  type Painter,
  type ShownRun,
} from './painter';

const BLOCK_NOTE =
  'These lines are compared as one: they were rewritten, or only their statement is known.';

/** An unchanged function with less than this part of the run gets no lens. */
const LEAST_LENS_SHARE = 0.005;

/** At most seven characters, with the sign and the mark of an inferred figure. */
export function compactDifference(row: ComparisonRow, summary: ComparisonSummary): string {
  const size = compactAmount(Math.abs(row.difference), summary);
  return markIfInferred(row, summary.column) + signed(row.difference, size);
}

export function compactAmount(amount: number, { measure, metric }: ComparisonSummary): string {
  if (measure === 'share') {
    return shareText(amount);
  }
  return measure === 'value' ? compactValue(amount, metric) : compactText(amount);
}

/** Those that changed, or that take a part of the run worth the room above them. */
export function functionsWorthALens({ functions, summary }: ComparisonScriptHeat): ComparisonRow[] {
  const least = LEAST_LENS_SHARE * Math.min(summary.whole.base, summary.whole.head);
  return functions.filter(
    ({ verdict, baseValue, headValue }) =>
      verdict !== 'same' || Math.max(baseValue, headValue) >= least,
  );
}

/** Outside own code, self stands in for cost. */
export function paintedColumn({ script }: Canvas, { column }: ComparisonSummary): FigureName {
  return column === 'cost' && script.category !== 'own' ? 'self' : column;
}

export class ComparisonPainter implements Painter {
  constructor(
    private readonly canvas: Canvas,
    private readonly scriptHeat: ComparisonScriptHeat,
    /** The first current run. */
    private readonly shown: ShownRun,
  ) {}

  heat(): Paint {
    const { summary, largestDifference } = this.scriptHeat;
    const marks = marksOf(this.paintedRows(), (row) => {
      const tendency = tendencyOf(row);
      const direction = tendency === 'same' ? null : tendency;
      return {
        text: compactDifference(row, summary),
        colour: direction && `${direction}${differenceStep(row.difference, largestDifference)}`,
        rulerColour: direction && (direction === 'faster' ? 'fasterMark' : 'heatMark'),
      };
    });
    return {
      // A difference is too long to have a question mark after it.
      marks: marks.map((mark) => (mark.colour === STALE_COLOUR ? { ...mark, text: '?' } : mark)),
      expressions: [],
      column: paintedColumn(this.canvas, summary),
    };
  }

  lenses(): CodeLens[] {
    const { summary } = this.scriptHeat;
    const { canvas, shown } = this;
    const { functions } = shown.run.view('scriptHeat', shown.selection, {
      script: canvas.script.script,
    });
    const isStale = ({ headPlace }: ComparisonRow): boolean => {
      const ran = functions.find(({ line }) => line === headPlace?.line);
      return ran !== undefined && isEdited(canvas, shown.run, ran, functions);
    };
    const lenses = functionsWorthALens(this.scriptHeat)
      .toSorted((a, b) => Math.abs(b.difference) - Math.abs(a.difference))
      .map((row) => ({
        name: row.name,
        line: row.headPlace?.line ?? null,
        figures: `${changeText(row, summary)} · ${verdictWord(row, summary)}`,
        tooltip: evidenceText(row, summary),
        isStale: isStale(row),
      }));
    return placeLenses(canvas, lenses);
  }

  hover(line: number): string | null {
    const { summary } = this.scriptHeat;
    const placed = placedAt(this.paintedRows(), line);
    if (!placed) {
      return null;
    }
    const { row, lines, changed } = placed;
    const word = verdictWord(row, summary);
    return [
      ...(changed ? [STALE_NOTE] : []),
      `**${word[0].toUpperCase()}${word.slice(1)}:** ${asText(changeText(row, summary))}`,
      asText(evidenceText(row, summary)),
      ...(lines.length > 1 ? [BLOCK_NOTE] : []),
      ...(markIfInferred(row, summary.column) ? [asText(INFERRED_NOTE)] : []),
      ...[...summary.warnings, ...summary.notes].map((note) => `_${asMessage(note)}_`),
    ].join('\n\n');
  }

  diagnostics(): Diagnostic[] {
    return [];
  }

  private paintedRows(): Placed<ComparisonRow>[] {
    return placeRows(this.canvas.lines, this.scriptHeat.lines, (row) => spanOf(row.headPlace));
  }
}

/** `null` for a side that does not have the row. */
export function spanOf(place: ComparedPlace | null): LineSpan | null {
  const line = place?.line ?? null;
  return line === null ? null : { line, endLine: place?.endLine ?? line };
}
