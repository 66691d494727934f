import { countWhile } from './count-while';

/** JavaScript also ends a line at U+2028 and U+2029, and so does V8. Editors do not. */
const LINE_BREAK = /\r\n?|[\n\u2028\u2029]/g;

/** Code on a longer line was put there by a minifier. */
export const LONGEST_WRITTEN_LINE = 1000;

/** Anything but white space and the marks that close or separate. */
export const START_OF_CODE = /[^\s,;)\]}]/;

export interface Span {
  start: number;
  end: number;
}

/** 1-based, with both ends included. */
export interface LineRange {
  first: number;
  last: number;
}

/** Converts between offsets and 1-based lines and columns. */
export class TextLines {
  private readonly starts = [0];
  /** The lines that follow U+2028 or U+2029. An editor shows each as part of the line before. */
  private readonly continued: number[] = [];

  constructor(private readonly text: string) {
    LINE_BREAK.lastIndex = 0;
    while (LINE_BREAK.test(text)) {
      this.starts.push(LINE_BREAK.lastIndex);
      if (text[LINE_BREAK.lastIndex - 1] >= '\u2028') {
        this.continued.push(this.starts.length);
      }
    }
  }

  /** With its line break. Empty for a line that does not exist. */
  spanOf(line: number): Span {
    const { starts, text } = this;
    const start = starts[line - 1] ?? text.length;
    return { start, end: line < 1 ? start : (starts[line] ?? text.length) };
  }

  /** `undefined` if the text has no such position. */
  offsetOf(line: number, column: number): number | undefined {
    const { start, end } = this.spanOf(line);
    const offset = start + column - 1;
    return line <= this.starts.length && column >= 1 && offset <= end ? offset : undefined;
  }

  positionOf(offset: number): { line: number; column: number } {
    const line = countWhile(this.starts, (start) => start <= offset);
    return { line, column: offset - this.starts[line - 1] + 1 };
  }

  inEditor(line: number): number {
    return line - countWhile(this.continued, (continued) => continued <= line);
  }
}
