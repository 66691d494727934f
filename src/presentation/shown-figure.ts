/** Which of a row's figures stands for it and what must be said of it, the same in the editor and the report. */
import { INFERRED_MARK, shareText } from './figure-text';
import type { RunRef } from '../protocol/runs';
import type { Figure, FigureName, FunctionRow, GapFigure, LineRow } from '../protocol/views';

export type Figures = Pick<FunctionRow, FigureName>;

export const FIGURE_MEANINGS: Record<FigureName, string> = {
  cost: 'Cost is what your code did itself, and what it had libraries and Node do.',
  self: 'Self is what the code did itself, without anything that it called.',
  total: 'Total includes all that the code called, your other functions too.',
};

export const FIGURE_NAMES = Object.keys(FIGURE_MEANINGS) as FigureName[];

/** Self stands in for the figure that a row lacks, as for the cost of a dependency's line. */
export function shownName(row: Figures, wanted: FigureName): FigureName {
  return row[wanted] ? wanted : 'self';
}

export function shownFigure(row: Figures, wanted: FigureName): Figure {
  return row[wanted] ?? row.self;
}

/** Only cost is ever inferred. */
export function markIfInferred(row: { inferred?: boolean }, name: FigureName): string {
  return row.inferred && name === 'cost' ? INFERRED_MARK : '';
}

/** What the function's lines lack of its cost, or of its self figure. */
export function shownGaps(row: FunctionRow, wanted: FigureName): GapFigure[] {
  return shownName(row, wanted) === 'cost' ? row.unplacedCost : row.unplaced;
}

/** The part of `whole` that is not listed, or `null` if rounding is all that is left. */
export function remainder(whole: Figure, listed: Figure[]): Figure | null {
  const { samples, value, share } = sumOf(listed);
  if (whole.share - share < 1e-9) {
    return null;
  }
  return {
    samples: whole.samples === null ? null : whole.samples - (samples ?? 0),
    value: whole.value - value,
    share: whole.share - share,
  };
}

export function sumOf(figures: Figure[]): Figure {
  const sum = (key: keyof Figure): number =>
    figures.reduce((total, figure) => total + (figure[key] ?? 0), 0);
  const hasSamples = figures.every(({ samples }) => samples !== null);
  return { samples: hasSamples ? sum('samples') : null, value: sum('value'), share: sum('share') };
}

/** To a tenth, so that the two halves of a run can be seen to make 100%. */
export function balanceText({ share }: Figure): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Stands for the figure on the later lines of a block. */
export const BLOCK_SIGN = '⋮';

export function blockNote(row: LineRow): string {
  return `Only the statement is known, so its ${row.endLine - row.line + 1} lines have one figure.`;
}

export function gapSentence({ share, name, advice }: GapFigure): string {
  return `${shareText(share)} of the run is in ${name}. ${advice}`;
}

/** Less than this without a line is not worth another run. */
const WORTH_A_RUN = 0.01;

/** A recording that is still going on is not there to be repeated yet. */
export function offersPrecise(run: RunRef, gaps: GapFigure[]): boolean {
  return !run.live && sumOf(gaps.filter((gap) => gap.wantsPrecise)).share >= WORTH_A_RUN;
}
