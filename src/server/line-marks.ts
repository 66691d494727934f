/** Puts figures on the lines of a document as it is now, the same for a run and a comparison. */
import { toEditorLine, STALE_COLOUR, type HeatMark } from '../protocol/requests';
import type { LineMap } from './documents';

/** One line, or a block of lines that have one figure between them. */
export interface LineSpan {
  line: number;
  endLine: number;
}

export interface Placed<Row> {
  row: Row;
  /** Where its lines are now, in order. Never empty. */
  lines: number[];
  /** A line of it was rewritten, deleted, moved away or added. */
  changed: boolean;
}

function linesFrom(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

/** A row whose lines are all gone is left out. */
export function placeRows<Row>(
  map: LineMap,
  rows: Row[],
  spanOf: (row: Row) => LineSpan | null,
): Placed<Row>[] {
  return rows.flatMap((row) => {
    const span = spanOf(row);
    const tracked = span ? linesFrom(span.line, span.endLine).map((ran) => map.toAfter(ran)) : [];
    const kept = [...new Set(tracked.flatMap((now) => now?.line ?? []))].sort((a, b) => a - b);
    const isIntact = tracked.every((now, offset) => now?.line === kept[0] + offset && !now.changed);
    return kept.length > 0 ? { row, lines: withAddedLines(map, kept), changed: !isIntact } : [];
  });
}

/** Lines typed into the middle of a block belong to it, so that it stays in one piece. */
function withAddedLines(map: LineMap, kept: number[]): number[] {
  return kept.flatMap((line, index) => {
    const between = linesFrom(line + 1, (kept.at(index + 1) ?? line + 1) - 1);
    return between.every((added) => map.toBefore(added) === null) ? [line, ...between] : [line];
  });
}

/** The row that a line shows. Where rows overlap, that is the one with the fewest lines. */
export function placedAt<Row>(placed: Placed<Row>[], line: number): Placed<Row> | undefined {
  return widestFirst(placed.filter(({ lines }) => lines.includes(line))).at(-1);
}

function widestFirst<Row>(placed: Placed<Row>[]): Placed<Row>[] {
  return placed.toSorted((a, b) => b.lines.length - a.lines.length);
}

type Look = Pick<HeatMark, 'text' | 'note' | 'colour' | 'rulerColour'>;

/** A block has its number on its first line, and its colour on all. */
export function marksOf<Row>(placed: Placed<Row>[], lookOf: (row: Row) => Look): HeatMark[] {
  const owners = new Map<number, Placed<Row>>();
  const merged = new Set<number>();
  for (const each of widestFirst(placed)) {
    for (const line of each.lines) {
      if (owners.get(line)?.lines.length === each.lines.length) {
        merged.add(line);
      }
      owners.set(line, each);
    }
  }
  return placed.flatMap((each) => {
    const look = lookOf(each.row);
    const lines = each.lines.filter((line) => owners.get(line) === each);
    return lines.map((line, position): HeatMark => {
      const block = each.lines.length > 1 && { lines: each.lines.length, isFirst: position === 0 };
      // Several lines that were rewritten as one have no true figure between them.
      const staleText = `${merged.has(line) ? '' : look.text}?`;
      return {
        line: toEditorLine(line),
        ...(each.changed ? { text: staleText, colour: STALE_COLOUR, rulerColour: null } : look),
        ...(block && { block }),
      };
    });
  });
}
