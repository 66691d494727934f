import { CATEGORIES } from '../../../model/categories';
import { notableGaps, whyNoOwnCode } from './cautions';
import { offersOf } from './offers';
import { ownLinesView } from '../cost/own-lines';
import { findingsOf } from '../findings/findings';
import { functionsView } from '../functions/functions';
import { linesBasis, linesView } from '../lines/lines';
import type { Slice } from '../../slice/slice';
import { statesView } from '../runtime/states';
import type { Sums } from '../../slice/sums';
import { hotPathRows } from '../trees/tree-rows';
import type { NamedFigure, Summary } from '../../view-types';

const TOP_ROWS = 10;
const HOT_PATH_ROWS = 30;

export function summaryView(slice: Slice): Summary {
  const hasSelf = ({ self }: { self: { value: number } }): boolean => self.value > 0;
  const states = statesView(slice, {});
  const ownLines = ownLinesView(slice, { limit: TOP_ROWS });
  return {
    basis: linesBasis(slice),
    offers: offersOf(slice, ownLines),
    ownLines,
    findings: findingsOf(slice),
    categories: categoryFigures(slice, slice.matchingSelf()),
    hotPath: slice.knows.stacks ? hotPathRows(slice, HOT_PATH_ROWS) : [],
    functions: functionsView(slice, { limit: TOP_ROWS }).rows.filter(hasSelf),
    lines: linesView(slice, { limit: TOP_ROWS }).rows.filter(hasSelf),
    states: states.rows,
    gaps: notableGaps(slice),
    whyNoOwnCode: whyNoOwnCode(slice),
  };
}

/** Self figures, in the order of `CATEGORIES` and named by them. */
function categoryFigures(slice: Slice, functions: Sums): NamedFigure[] {
  const sums = functions.grouped(slice.index.categories(), CATEGORIES.length);
  return CATEGORIES.map((name, category) => ({ name, ...slice.figure(sums.amount(category)) }));
}
