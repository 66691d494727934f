import type { CodeLens, Diagnostic } from 'vscode-languageserver';
import type { ComparisonRow, ComparisonScriptHeat, ComparisonSummary } from '../engine/engine';
import {
  changeText,
  compactText,
  compactTime,
  measureText,
  shareText,
  signed,
} from '../protocol/figure-text';
import { differenceStep } from '../protocol/heat-steps';
import { STALE_COLOUR, toEditorLine, type DocumentHeat, type HeatMark } from '../protocol/requests';
import { asText } from './markdown';
import { placeLenses, STALE_NOTE, type Canvas, type Painter } from './painter';

const VERDICT_TEXT = {
  slower: 'Slower',
  faster: 'Faster',
  new: 'New',
  gone: 'Gone',
  same: 'No clear change',
};

export function directionOf({ verdict, difference }: ComparisonRow): 'slower' | 'faster' | null {
  if (verdict === 'same') {
    return null;
  }
  return difference > 0 ? 'slower' : 'faster';
}

/** At most six characters, with the sign. */
export function compactDifference(
  { difference }: ComparisonRow,
  { measure, metric }: ComparisonSummary,
): string {
  const size = Math.abs(difference);
  if (measure === 'share') {
    return signed(difference, shareText(size));
  }
  const isTime = measure === 'value' && metric.unit === 'ms';
  return signed(difference, isTime ? compactTime(size) : compactText(size));
}

export class ComparisonPainter implements Painter {
  constructor(
    private readonly canvas: Canvas,
    private readonly scriptHeat: ComparisonScriptHeat,
  ) {}

  heat(): Pick<DocumentHeat, 'marks' | 'expressions'> {
    const marks = this.scriptHeat.lines.flatMap((row) => this.marksOf(row));
    return {
      marks: [...new Map(marks.map((mark) => [mark.line, mark])).values()],
      expressions: [],
    };
  }

  lenses(): CodeLens[] {
    const { functions, summary } = this.scriptHeat;
    const lenses = functions
      .toSorted((a, b) => Math.abs(b.difference) - Math.abs(a.difference))
      .map((row) => ({
        name: row.name,
        line: row.headPlace?.line ?? null,
        figures: `${changeText(row, summary)} · ${VERDICT_TEXT[row.verdict].toLowerCase()}`,
      }));
    return placeLenses(this.canvas, lenses);
  }

  hover(line: number): string | null {
    const { lines, summary } = this.scriptHeat;
    const ran = this.canvas.lines.toBefore(line);
    const row = ran && lines.find((candidate) => linesOf(candidate).includes(ran.line));
    if (!ran || !row) {
      return null;
    }
    const limits = `noise ±${measureText(row.noise, summary)}, threshold ${summary.thresholdPercent}%`;
    return [
      ...(ran.changed ? [`**Stale.** ${STALE_NOTE}`] : []),
      `**${VERDICT_TEXT[row.verdict]}:** ${asText(`${changeText(row, summary)}; ${limits}`)}`,
      ...(linesOf(row).length > 1 ? ['These lines were rewritten, and are compared as one.'] : []),
      ...summary.notes.map((note) => `_${asText(note)}_`),
    ].join('\n\n');
  }

  diagnostics(): Diagnostic[] {
    return [];
  }

  /** A block has its number on its first line, and its colour on all. */
  private marksOf(row: ComparisonRow): HeatMark[] {
    const { summary, largestDifference } = this.scriptHeat;
    const direction = directionOf(row);
    const step = differenceStep(row.difference, largestDifference);
    return linesOf(row).flatMap((line, position) => {
      const now = this.canvas.lines.toAfter(line);
      if (!now) {
        return [];
      }
      const text = position === 0 ? compactDifference(row, summary) : '⋮';
      const isClear = direction !== null && !now.changed;
      const unclearColour = now.changed ? STALE_COLOUR : null;
      const rulerColour = direction === 'faster' ? 'fasterMark' : 'heatMark';
      return {
        line: toEditorLine(now.line),
        text: now.changed ? '?' : text,
        colour: isClear ? `${direction}${step}` : unclearColour,
        rulerColour: isClear ? rulerColour : null,
      };
    });
  }
}

function linesOf({ headPlace }: ComparisonRow): number[] {
  const first = headPlace?.line ?? null;
  const length = first === null ? 0 : (headPlace?.endLine ?? first) - first + 1;
  return Array.from({ length }, (_, offset) => (first ?? 0) + offset);
}
