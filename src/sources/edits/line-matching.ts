/** Pairs the lines of two texts. Indexes are 0-based, and ranges leave out their end. */
import { diffArrays } from 'diff';

export const NO_MATCH = -1;

interface Side {
  lines: string[];
  /** For each line, its index on the other side. */
  partner: Int32Array;
}

interface Gap {
  beforeStart: number;
  beforeEnd: number;
  afterStart: number;
  afterEnd: number;
}

export interface LineMatching {
  before: Side;
  after: Side;
  rewrites: Gap[];
}

/** The line comparisons that one matching may spend on gaps. Lines left over stay unpaired. */
const WORK_LIMIT = 2_000_000;
const REPEATED = -2;
/** So many equal lines in a row are no coincidence. */
const LONG_RUN = 500;

/**
 * A line that occurs once in each text is the same line, wherever it went, and so are the equal
 * lines around it. That follows moves and takes linear time. A diff then settles the gaps.
 */
export function matchLines(before: string[], after: string[]): LineMatching {
  return new Matcher(before, after).match();
}

class Matcher {
  private readonly before: Side;
  private readonly after: Side;
  private readonly rewrites: Gap[] = [];
  private workLeft = WORK_LIMIT;

  constructor(before: string[], after: string[]) {
    this.before = { lines: before, partner: new Int32Array(before.length).fill(NO_MATCH) };
    this.after = { lines: after, partner: new Int32Array(after.length).fill(NO_MATCH) };
  }

  match(): LineMatching {
    const { before, after, rewrites } = this;
    this.pairRun(0, 0, 1);
    const anchors = [...this.pairLongRuns(), ...this.pairUniqueLines()];
    // Downwards first: a function's body belongs to the header above it.
    for (const step of [1, -1]) {
      for (const index of anchors) {
        this.pairRun(index + step, before.partner[index] + step, step);
      }
    }
    this.pairRun(before.lines.length - 1, after.lines.length - 1, -1);
    for (let index = 0; index < before.lines.length; index++) {
      if (before.partner[index] === NO_MATCH) {
        const gap = this.gapFrom(index);
        this.diffGap(gap);
        index = gap.beforeEnd;
      }
    }
    return { before, after, rewrites };
  }

  private pair(beforeIndex: number, afterIndex: number): void {
    this.before.partner[beforeIndex] = afterIndex;
    this.after.partner[afterIndex] = beforeIndex;
  }

  private pairRun(beforeIndex: number, afterIndex: number, step: number): void {
    const { before, after } = this;
    while (
      before.partner[beforeIndex] === NO_MATCH &&
      after.partner[afterIndex] === NO_MATCH &&
      before.lines[beforeIndex] === after.lines[afterIndex]
    ) {
      this.pair(beforeIndex, afterIndex);
      beforeIndex += step;
      afterIndex += step;
    }
  }

  /** A short cut through the untouched stretches between edits that are far apart. */
  private pairLongRuns(): number[] {
    const { before, after } = this;
    const starts: number[] = [];
    let shift = 0;
    for (let index = LONG_RUN; index + LONG_RUN < before.lines.length; index += LONG_RUN) {
      if (before.partner[index] !== NO_MATCH) {
        continue;
      }
      const run = before.lines.slice(index, index + LONG_RUN);
      const partner = nearest(index + shift, (at) =>
        run.every((line, offset) => line === after.lines[at + offset]),
      );
      if (partner !== undefined && after.partner[partner] === NO_MATCH) {
        this.pairRun(index, partner, 1);
        starts.push(index);
        shift = partner - index;
      }
    }
    return starts;
  }

  private pairUniqueLines(): number[] {
    const placesAfter = placesOfLines(this.after);
    const anchors: number[] = [];
    for (const [line, index] of placesOfLines(this.before)) {
      const partner = placesAfter.get(line) ?? REPEATED;
      // A lone bracket or an empty line says nothing about where it came from.
      if (index !== REPEATED && partner !== REPEATED && /\w/.test(line)) {
        this.pair(index, partner);
        anchors.push(index);
      }
    }
    return anchors;
  }

  /** A run of unpaired lines, and the unpaired lines beside its neighbours on the other side. */
  private gapFrom(beforeStart: number): Gap {
    const { before, after } = this;
    const beforeEnd = endOfUnpaired(before, beforeStart, 1);
    const afterStart = beforeStart === 0 ? 0 : before.partner[beforeStart - 1] + 1;
    if (after.partner[afterStart] === NO_MATCH) {
      return { beforeStart, beforeEnd, afterStart, afterEnd: endOfUnpaired(after, afterStart, 1) };
    }
    const afterEnd = before.partner[beforeEnd] ?? after.lines.length;
    const start = endOfUnpaired(after, afterEnd - 1, -1) + 1;
    return { beforeStart, beforeEnd, afterStart: start, afterEnd };
  }

  private diffGap(gap: Gap): void {
    const removed = this.before.lines.slice(gap.beforeStart, gap.beforeEnd);
    const added = this.after.lines.slice(gap.afterStart, gap.afterEnd);
    if (added.length === 0) {
      return;
    }
    const size = removed.length + added.length;
    // A diff with D edits compares at most D × size lines.
    const maxEditLength = Math.min(size, Math.floor(this.workLeft / size));
    const changes = maxEditLength > 0 ? diffArrays(removed, added, { maxEditLength }) : undefined;
    if (!changes) {
      this.workLeft /= 2;
      this.noteRewrite(gap);
      return;
    }
    let open = { ...gap, beforeEnd: gap.beforeStart, afterEnd: gap.afterStart };
    for (const change of changes) {
      if (change.added || change.removed) {
        open[change.added ? 'afterEnd' : 'beforeEnd'] += change.count;
        this.workLeft -= change.count * size;
        continue;
      }
      this.pairRewritten(open);
      for (let line = 0; line < change.count; line++) {
        this.pair(open.beforeEnd++, open.afterEnd++);
      }
      open = { ...open, beforeStart: open.beforeEnd, afterStart: open.afterEnd };
    }
    this.pairRewritten(open);
  }

  private noteRewrite(gap: Gap): void {
    if (gap.beforeStart < gap.beforeEnd && gap.afterStart < gap.afterEnd) {
      this.rewrites.push({ ...gap });
    }
  }

  /** Each line of the shorter side takes the most similar line that keeps the order. */
  private pairRewritten(gap: Gap): void {
    this.noteRewrite(gap);
    let { beforeStart: from, afterStart: to } = gap;
    while (from < gap.beforeEnd && to < gap.afterEnd) {
      const surplus = gap.afterEnd - to - (gap.beforeEnd - from);
      if (surplus > 0) {
        to += mostSimilar(this.before.lines[from], this.after.lines.slice(to, to + surplus + 1));
      } else {
        from += mostSimilar(
          this.after.lines[to],
          this.before.lines.slice(from, from - surplus + 1),
        );
      }
      this.pair(from++, to++);
    }
  }
}

function nearest(index: number, fits: (index: number) => boolean): number | undefined {
  for (let distance = 0; distance < LONG_RUN; distance++) {
    const found = [index + distance, index - distance].find(fits);
    if (found !== undefined) {
      return found;
    }
  }
  return undefined;
}

function placesOfLines({ lines, partner }: Side): Map<string, number> {
  const places = new Map<string, number>();
  lines.forEach((line, index) => {
    if (partner[index] === NO_MATCH) {
      places.set(line, places.has(line) ? REPEATED : index);
    }
  });
  return places;
}

function endOfUnpaired({ partner }: Side, index: number, step: number): number {
  while (partner[index] === NO_MATCH) {
    index += step;
  }
  return index;
}

/** Typing changes the middle of a line, so similarity is the length of the common ends. */
function mostSimilar(line: string, others: string[]): number {
  const scores = others.map((other) => {
    const limit = Math.min(line.length, other.length);
    let [start, end] = [0, 0];
    while (start < limit && line[start] === other[start]) {
      start++;
    }
    while (start + end < limit && line.at(-1 - end) === other.at(-1 - end)) {
      end++;
    }
    return start + end;
  });
  return scores.indexOf(Math.max(...scores));
}
