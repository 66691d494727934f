/** Whether a function has been edited since it ran. */
import type { FunctionRow, Run } from '../engine/engine';
import { textOfLine, type Canvas } from './painter';

/** Blank lines do not count, and the body of a nested one of `functions` is that one's affair. */
export function isEdited(
  canvas: Canvas,
  run: Run,
  func: FunctionRow,
  functions: FunctionRow[],
): boolean {
  const { line: first, endLine: last } = func;
  if (first === null || last === null) {
    return false;
  }
  const endsOfNested = new Map(
    functions.filter((other) => liesWithin(other, first, last)).map((it) => [it.line, it.endLine]),
  );
  for (let line = first; line <= last; line++) {
    const now = canvas.lines.toAfter(line);
    if (now ? now.changed : run.lineOf(canvas.script.script, line)?.trim() !== '') {
      return true;
    }
    line = endsOfNested.get(line) ?? line;
    if (line < last && isFollowedByNewCode(canvas, line)) {
      return true;
    }
  }
  return false;
}

function liesWithin({ line, endLine }: FunctionRow, first: number, last: number): boolean {
  if (line === null || endLine === null) {
    return false;
  }
  return first <= line && endLine <= last && endLine - line < last - first;
}

function isFollowedByNewCode({ document, lines }: Canvas, ran: number): boolean {
  const now = lines.toAfter(ran)?.line ?? document.lineCount;
  for (let line = now + 1; line <= document.lineCount && !lines.toBefore(line); line++) {
    if (textOfLine(document, line).trim() !== '') {
      return true;
    }
  }
  return false;
}
