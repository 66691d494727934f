/** A line that one side does not know is not zero there. Comparing it would show a change that never was. */
import { NONE } from '../../model/profile';
import type { ComparedSlices } from './compared-slices';
import type { ComparedLines, LineItem } from './line-table';
import { SIDES, type Side } from './sides';
import { mean } from './statistics';

/** A side that has lines for less than this part of a function does not know them. */
const LEAST_PLACED_PART = 0.1;
/** Lines with this part of their function's time, and no sample on the other side, are no accident. */
const NOTABLE_PART = 0.2;
const NOTABLE_SHARE = 0.01;

type BySide = Record<Side, number>;

export interface LeftOut {
  items: Set<number>;
  /** One of them has enough of the run to be worth a note. */
  isNotable: boolean;
}

/**
 * The lines to leave out. That happens between two collectors, when an edit gives a function a
 * second call so that no line can be inferred, and when a file was edited after another tool's
 * profile of it.
 */
export function unknownLines(compared: ComparedSlices, table: ComparedLines): LeftOut {
  const { lines, unplaced } = figuresOf(compared, table);
  const linesOfFunction = new Map<number, number[]>();
  table.items.forEach(({ func }, item) => {
    const siblings = linesOfFunction.get(func) ?? [];
    linesOfFunction.set(func, siblings);
    siblings.push(item);
  });
  const unknown = [...linesOfFunction].flatMap(([func, items]) => {
    const figures = items.map((item) => lines[item]);
    if (lacksLines(figures, unplaced[func]) || hasSlipped(table.items[items[0]], figures)) {
      return items;
    }
    return items.filter((item) => mayHide(lines[item], unplaced[func]));
  });
  const whole = mean(compared.slices.map(({ busy }) => busy.value));
  const isNotable = unknown.some((item) =>
    SIDES.some((side) => lines[item][side] > NOTABLE_SHARE * whole),
  );
  return { items: new Set(unknown), isNotable };
}

/** Each line's mean on each side, and each function's mean that has no line. */
function figuresOf(
  compared: ComparedSlices,
  table: ComparedLines,
): Record<'lines' | 'unplaced', BySide[]> {
  const { slices, column } = compared;
  const means = (perRun: Float64Array[], size: number): BySide[] => {
    const { base, head } = compared.bySide(perRun);
    return Array.from({ length: size }, (_, item) => ({
      base: mean(base.map((values) => values[item])),
      head: mean(head.map((values) => values[item])),
    }));
  };
  const onLines = slices.map((slice, run) => slice.sumBy(table.groupings[run])[column].values);
  const offLines = slices.map((slice, run) => {
    const { size, ofStack } = table.functions.groupings[run];
    const lineOf = table.groupings[run].ofStack;
    const withoutLine = ofStack.map((func, stack) => (lineOf[stack] === NONE ? func : NONE));
    return slice.sumBy({ size, ofStack: withoutLine })[column].values;
  });
  return {
    lines: means(onLines, table.items.length),
    unplaced: means(offLines, table.functions.items.length),
  };
}

function sumOn(side: Side, lines: BySide[]): number {
  return lines.reduce((sum, line) => sum + line[side], 0);
}

/** One side has time in the function and next to no lines for it, and the other has lines. */
function lacksLines(lines: BySide[], unplaced: BySide): boolean {
  const [inBase, inHead] = SIDES.map(
    (side) => sumOn(side, lines) < LEAST_PLACED_PART * unplaced[side],
  );
  return inBase !== inHead;
}

/** The side on which a line has much less has more without a line, enough for half of the gap. */
function mayHide(line: BySide, unplaced: BySide): boolean {
  const [low, high]: Side[] = line.base < line.head ? ['base', 'head'] : ['head', 'base'];
  const gap = line[high] - line[low];
  return gap > line[high] / 4 && 2 * (unplaced[low] - unplaced[high]) > gap;
}

/** Without texts, lines are matched by their place. If each side has its own, an edit moved them. */
function hasSlipped({ offset }: LineItem, lines: BySide[]): boolean {
  const hasOwnLines = (side: Side): boolean => {
    const own = lines.filter(({ base, head }) => base === 0 || head === 0);
    return sumOn(side, own) > NOTABLE_PART * sumOn(side, lines);
  };
  return offset !== undefined && SIDES.every(hasOwnLines);
}
