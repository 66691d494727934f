import type { LineRange } from '../../model/text-lines';
import { matchLines, NO_MATCH, type LineMatching } from './line-matching';

export interface TrackedLine {
  line: number;
  /** The line was rewritten, and `line` is what stands in its place. */
  changed: boolean;
}

export interface ChangedBlock {
  before: LineRange;
  after: LineRange;
}

/** Equal lines kept after the last difference, so that a moved function takes its body along. */
const CONTEXT_LINES = 300;
const COMPARED_AT_ONCE = 4096;

/**
 * Follows lines from one version of a text to another, also when they move.
 * Line endings, a BOM and white space at either end of a line make no difference.
 */
export class LineTracker {
  /** Lines that were replaced by others. Mere insertions and deletions are not listed. */
  readonly changedBlocks: ChangedBlock[];
  /** How many lines both texts start with. Only what follows them is compared line by line. */
  private readonly skipped: number;
  private readonly matching: LineMatching;

  constructor(before: string, after: string) {
    const [a, b] = [normalise(before), normalise(after)];
    const start = startOfLine(a, commonStart(a, b));
    const tail = withoutContext(a, commonEnd(a, b, Math.min(a.length, b.length) - start));
    const middle = (text: string): string[] =>
      text
        .slice(start, text.length - tail)
        .split('\n')
        .map((line) => line.trim());

    this.skipped = countLineBreaks(a, start);
    this.matching = matchLines(middle(a), middle(b));
    const toRange = (from: number, to: number): LineRange => ({
      first: this.skipped + from + 1,
      last: this.skipped + to,
    });
    this.changedBlocks = this.matching.rewrites.map((gap) => ({
      before: toRange(gap.beforeStart, gap.beforeEnd),
      after: toRange(gap.afterStart, gap.afterEnd),
    }));
  }

  /** `null` if the line was deleted, or if the texts differ too much to tell. */
  toAfter(line: number): TrackedLine | null {
    return this.follow(line, 'before', 'after');
  }

  /** `null` if the line is new, or if the texts differ too much to tell. */
  toBefore(line: number): TrackedLine | null {
    return this.follow(line, 'after', 'before');
  }

  private follow(line: number, from: 'before' | 'after', to: typeof from): TrackedLine | null {
    const [source, target] = [this.matching[from], this.matching[to]];
    const index = line - this.skipped - 1;
    if (index < 0) {
      return { line, changed: false };
    }
    if (index >= source.lines.length) {
      return { line: line + target.lines.length - source.lines.length, changed: false };
    }
    const partner = source.partner[index];
    if (partner === NO_MATCH) {
      return null;
    }
    return {
      line: this.skipped + partner + 1,
      changed: source.lines[index] !== target.lines[partner],
    };
  }
}

function normalise(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/**
 * The longest length, up to `limit`, over which two texts agree. It compares large slices first,
 * which is much faster than going by character, and then narrows down.
 */
function longestAgreement(limit: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [COMPARED_AT_ONCE, 1]) {
    while (length + step <= limit && agree(length, length + step)) {
      length += step;
    }
  }
  return length;
}

function commonStart(a: string, b: string): number {
  const limit = Math.min(a.length, b.length);
  return longestAgreement(limit, (from, to) => a.slice(from, to) === b.slice(from, to));
}

function commonEnd(a: string, b: string, limit: number): number {
  const part = (text: string, from: number, to: number): string =>
    text.slice(text.length - to, text.length - from);
  return longestAgreement(limit, (from, to) => part(a, from, to) === part(b, from, to));
}

function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Shortens a common end by the context, so that it starts at a line break or is empty. */
function withoutContext(text: string, length: number): number {
  let offset = text.length - length - 1;
  for (let line = 0; line < CONTEXT_LINES; line++) {
    offset = text.indexOf('\n', offset + 1);
    if (offset < 0) {
      return 0;
    }
  }
  return text.length - offset;
}

function countLineBreaks(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) {
    count++;
  }
  return count;
}
