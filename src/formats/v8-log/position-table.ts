/** In place of an inlining id: the code's own function. */
export const NOT_INLINED = -1;

export interface SourcePosition {
  /** In the text of the script that holds the function. */
  offset: number;
  inlining: number;
}

/** A call that was inlined: its own position, and which function it called. */
export interface InlinedCall extends SourcePosition {
  /** An index into the code's inlined functions; absent if the function inlined itself. */
  callee: number | undefined;
}

export interface PositionTable {
  /** Ascending. The code from each up to the next came from the position with the same index. */
  codeOffsets: number[];
  positions: SourcePosition[];
  /** By inlining id. */
  calls: InlinedCall[];
}

const POSITION = /C(\d+)O(-?\d+)(?:I(\d+))?/g;
const CALL = /F(\d*)O(-?\d+)(?:I(\d+))?/g;

/** Parses the two tables of a `code-source-info` record, such as `C0O51C9O143I0` and `F0O110`. */
export function parsePositionTable(positions: string, calls: string): PositionTable {
  const table: PositionTable = { codeOffsets: [], positions: [], calls: [] };
  for (let match = POSITION.exec(positions); match; match = POSITION.exec(positions)) {
    table.codeOffsets.push(Number(match[1]));
    table.positions.push(positionOf(match));
  }
  for (let match = CALL.exec(calls); match; match = CALL.exec(calls)) {
    table.calls.push({ ...positionOf(match), callee: match[1] ? Number(match[1]) : undefined });
  }
  return table;
}

function positionOf(match: RegExpExecArray): SourcePosition {
  return { offset: Number(match[2]), inlining: match[3] ? Number(match[3]) : NOT_INLINED };
}
