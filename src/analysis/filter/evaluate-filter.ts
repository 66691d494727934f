import type { Category, Figure } from '../view-types';
import type { FigureTest, Filter, TextTest } from './parse-filter';

/** What a filter can ask about a row. */
export interface RowFacts {
  name: string;
  file: string | null;
  package: string | null;
  category: Category;
  self: Figure;
  total: Figure | null;
}

export interface Subject {
  /** Each name that the thread goes by. */
  thread: string[];
  /** Absent to ask about the thread alone. */
  row?: RowFacts;
}

/** `undefined` where the answer depends on a row that was not given. */
export function evaluate(filter: Filter, subject: Subject): boolean | undefined {
  switch (filter.kind) {
    case 'and':
    case 'or': {
      const decisive = filter.kind === 'or';
      const answers = filter.parts.map((part) => evaluate(part, subject));
      if (answers.includes(decisive)) {
        return decisive;
      }
      return answers.includes(undefined) ? undefined : !decisive;
    }
    case 'not': {
      const answer = evaluate(filter.part, subject);
      return answer === undefined ? undefined : !answer;
    }
    case 'text':
      if (filter.field === 'thread') {
        return testText(filter, subject.thread);
      }
      return subject.row && testText(filter, [subject.row[filter.field] ?? '']);
    case 'figure':
      return subject.row && testFigure(filter, subject.row[filter.field]);
  }
}

export function testsIn(filter: Filter): (TextTest | FigureTest)[] {
  switch (filter.kind) {
    case 'and':
    case 'or':
      return filter.parts.flatMap(testsIn);
    case 'not':
      return testsIn(filter.part);
    default:
      return [filter];
  }
}

function testText({ field, operator, text }: TextTest, values: string[]): boolean {
  const comparable = (value: string): string =>
    field === 'file' ? value.replaceAll('\\', '/') : value;
  const wanted = comparable(text);
  const found = values.map(comparable).some((value) => {
    if (operator === '~') {
      return value.toLowerCase().includes(wanted.toLowerCase());
    }
    return value === wanted || (field === 'file' && value.endsWith(`/${wanted}`));
  });
  return operator === '!=' ? !found : found;
}

function testFigure({ operator, amount, unit }: FigureTest, figure: Figure | null): boolean {
  if (!figure) {
    return false;
  }
  const exact = { percent: 100 * figure.share, ms: figure.value, count: figure.samples };
  // Sums of durations carry rounding errors, which must not decide `self >= 30ms`.
  const actual = Math.round((exact[unit] ?? figure.value) * 1e4) / 1e4;
  switch (operator) {
    case '>':
      return actual > amount;
    case '>=':
      return actual >= amount;
    case '<':
      return actual < amount;
    case '<=':
      return actual <= amount;
    case '=':
      return actual === amount;
    case '!=':
      return actual !== amount;
  }
}
