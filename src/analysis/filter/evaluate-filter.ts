import type { Category, Figure, FigureName } from '../view-types';
import type { FigureTest, Filter, TextTest } from './parse-filter';

/** What a filter can ask about a row, apart from its figures. */
export interface RowFacts {
  name: string;
  file: string | null;
  package: string | null;
  category: Category;
}

export interface Subject {
  /** Each name that the thread goes by. */
  thread: string[];
  /** Absent to ask about the thread alone. */
  row?: { facts: RowFacts } & Record<FigureName, Figure>;
}

/** `undefined` where the answer depends on a row that was not given. */
export function evaluate(filter: Filter, subject: Subject): boolean | undefined {
  switch (filter.kind) {
    case 'and':
    case 'or': {
      const decisive = filter.kind === 'or';
      let isOpen = false;
      for (const part of filter.parts) {
        const answer = evaluate(part, subject);
        if (answer === decisive) {
          return decisive;
        }
        isOpen ||= answer === undefined;
      }
      return isOpen ? undefined : !decisive;
    }
    case 'not': {
      const answer = evaluate(filter.part, subject);
      return answer === undefined ? undefined : !answer;
    }
    case 'text':
      if (filter.field === 'thread') {
        return testText(filter, subject.thread);
      }
      return subject.row && testRowText(filter, subject.row.facts[filter.field] ?? '');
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

const verdicts = new WeakMap<TextTest, Map<string, boolean>>();

/** Remembers its answers, because thousands of rows ask about the same name or file. */
function testRowText(test: TextTest, value: string): boolean {
  let known = verdicts.get(test);
  if (!known) {
    known = new Map();
    verdicts.set(test, known);
  }
  let verdict = known.get(value);
  if (verdict === undefined) {
    verdict = testText(test, [value]);
    known.set(value, verdict);
  }
  return verdict;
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

function testFigure({ operator, amount, unit }: FigureTest, figure: Figure): boolean {
  const exact = {
    percent: 100 * figure.share,
    ms: figure.value,
    bytes: figure.value,
    count: figure.samples,
  };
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
