import { CATEGORIES } from '../../model/categories';
import { FilterError, tokenize, type Token } from './tokens';

export const TEXT_FIELDS = ['name', 'file', 'package', 'category', 'thread'] as const;
export const FIGURE_FIELDS = ['cost', 'self', 'total'] as const;
export const TEXT_OPERATORS = ['~', '=', '!='] as const;
export const FIGURE_OPERATORS = ['>', '>=', '<', '<=', '=', '!='] as const;
export const FIELDS = [...TEXT_FIELDS, ...FIGURE_FIELDS];

export interface TextTest {
  kind: 'text';
  field: (typeof TEXT_FIELDS)[number];
  operator: (typeof TEXT_OPERATORS)[number];
  text: string;
}

export interface FigureTest {
  kind: 'figure';
  field: (typeof FIGURE_FIELDS)[number];
  operator: (typeof FIGURE_OPERATORS)[number];
  amount: number;
  unit: 'percent' | 'ms' | 'bytes' | 'count';
}

export type Filter =
  TextTest | FigureTest | { kind: 'and' | 'or'; parts: Filter[] } | { kind: 'not'; part: Filter };

/** Together they keep the recursion over a filter shallow. */
const MAX_LENGTH = 10_000;
const MAX_NESTING = 100;

const UNITS = new Map<string, { unit: FigureTest['unit']; factor: number }>([
  ['%', { unit: 'percent', factor: 1 }],
  ['ms', { unit: 'ms', factor: 1 }],
  ['s', { unit: 'ms', factor: 1000 }],
  ['b', { unit: 'bytes', factor: 1 }],
  ['kb', { unit: 'bytes', factor: 1e3 }],
  ['mb', { unit: 'bytes', factor: 1e6 }],
  ['gb', { unit: 'bytes', factor: 1e9 }],
  ['samples', { unit: 'count', factor: 1 }],
  ['', { unit: 'count', factor: 1 }],
]);

function oneOf<T extends string>(choices: readonly T[], value: string): T | undefined {
  return choices.find((choice) => choice === value.toLowerCase());
}

/** `null` for an empty filter. `not` binds tighter than `and`, and `and` tighter than `or`. */
export function parseFilter(text: string): Filter | null {
  if (text.length > MAX_LENGTH) {
    throw new FilterError(`shorten it to ${MAX_LENGTH} characters`, MAX_LENGTH);
  }
  return text.trim() === '' ? null : new Parser(tokenize(text)).whole();
}

class Parser {
  private position = 0;

  constructor(private readonly tokens: Token[]) {}

  whole(): Filter {
    const filter = this.anyOf(0);
    if (this.next.kind !== 'end') {
      this.fail(this.next.kind === 'close' ? 'remove this ")"' : 'expected "and" or "or"');
    }
    return filter;
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private take(): Token {
    return this.tokens[this.position++];
  }

  private takeKeyword(keyword: string): boolean {
    const found = this.next.kind === 'word' && this.next.value.toLowerCase() === keyword;
    this.position += found ? 1 : 0;
    return found;
  }

  private fail(problem: string, token: Token = this.next): never {
    throw new FilterError(problem, token.offset);
  }

  private anyOf(depth: number): Filter {
    return this.joined('or', () => this.joined('and', () => this.single(depth)));
  }

  private joined(kind: 'and' | 'or', part: () => Filter): Filter {
    const parts = [part()];
    while (this.takeKeyword(kind)) {
      parts.push(part());
    }
    return parts.length === 1 ? parts[0] : { kind, parts };
  }

  private single(depth: number): Filter {
    if (depth > MAX_NESTING) {
      this.fail(`nest it at most ${MAX_NESTING} deep`);
    }
    if (this.takeKeyword('not')) {
      return { kind: 'not', part: this.single(depth + 1) };
    }
    const token = this.take();
    if (token.kind === 'open') {
      const inner = this.anyOf(depth + 1);
      const closing = this.take();
      return closing.kind === 'close' ? inner : this.fail('expected "and", "or" or ")"', closing);
    }
    const isWord = token.kind === 'word' && !oneOf(['and', 'or'], token.value);
    if (!isWord && token.kind !== 'text') {
      this.fail('expected a word or a comparison such as name ~ "spin"', token);
    }
    if (this.next.kind === 'operator') {
      return this.comparison(token);
    }
    return { kind: 'text', field: 'name', operator: '~', text: token.value };
  }

  private comparison(fieldToken: Token): Filter {
    const textField = oneOf(TEXT_FIELDS, fieldToken.value);
    if (textField) {
      return this.textTest(textField);
    }
    const figureField = oneOf(FIGURE_FIELDS, fieldToken.value);
    if (figureField) {
      return this.figureTest(figureField);
    }
    this.fail(`"${fieldToken.value}" is not a field; use ${FIELDS.join(', ')}`, fieldToken);
  }

  private operator<T extends string>(field: string, choices: readonly T[]): T {
    const token = this.take();
    return (
      oneOf(choices, token.value) ?? this.fail(`compare ${field} with ${choices.join(' ')}`, token)
    );
  }

  private textTest(field: TextTest['field']): TextTest {
    const operator = this.operator(field, TEXT_OPERATORS);
    const token = this.take();
    if (token.kind !== 'word' && token.kind !== 'text') {
      this.fail(`expected text after "${operator}"`, token);
    }
    if (field !== 'category' || operator === '~') {
      return { kind: 'text', field, operator, text: token.value };
    }
    const category =
      oneOf(CATEGORIES, token.value) ??
      this.fail(`"${token.value}" is not a category; use ${CATEGORIES.join(', ')}`, token);
    return { kind: 'text', field, operator, text: category };
  }

  private figureTest(field: FigureTest['field']): FigureTest {
    const operator = this.operator(field, FIGURE_OPERATORS);
    const token = this.take();
    const [, digits, attachedUnit] = /^(\d+\.?\d*|\.\d+)(.*)$/.exec(token.value) ?? [];
    const unitName = attachedUnit === '' ? this.takeUnit() : attachedUnit;
    const { unit, factor } =
      UNITS.get(unitName?.toLowerCase()) ??
      this.fail('expected a number such as 2.5%, 20ms, 10MB or 100 (samples)', token);
    return { kind: 'figure', field, operator, amount: Number(digits) * factor, unit };
  }

  /** A unit may stand apart from its number, as in `20 ms`. */
  private takeUnit(): string {
    return [...UNITS.keys()].find((unit) => this.takeKeyword(unit)) ?? '';
  }
}
