import type { ParserPlugin } from '@babel/parser';
import { countWhile } from '../../model/count-while';
import {
  LONGEST_WRITTEN_LINE,
  START_OF_CODE,
  type Span,
  type TextLines,
} from '../../model/text-lines';
import { emptyContents, TOP_LEVEL_NAME, type CodeFunction, type Contents } from './code-function';
import { findFunctionBodies, isBare, largestPart, LARGEST_PARSE } from './function-bodies';
import { Mark, readContents, type Source } from './read-contents';

const COMMON_PLUGINS: ParserPlugin[] = [
  'decorators-legacy',
  'decoratorAutoAccessors',
  'deprecatedImportAssert',
];

/** The outline of all of a text takes up to 30 bytes a character. */
const LARGEST_WHOLE_OUTLINE = 16_000_000;

/** The functions of a text. A body is parsed when something first asks what is in it. */
export class Outline {
  private byName: Map<string, CodeFunction | undefined> | undefined;

  private constructor(
    private readonly source: Source,
    readonly lines: TextLines,
    readonly topLevel: CodeFunction,
  ) {}

  /** `undefined` if the text is in another language. */
  static of(text: string, lines: TextLines, location: string): Outline | 'too large' | undefined {
    // `<T>x` is a cast in a .ts file and an element anywhere else.
    const dialects: ParserPlugin[][] = /\.[cm]?ts$/.test(location)
      ? [['typescript']]
      : [['jsx'], ['jsx', 'typescript'], ['jsx', 'flow']];
    const body = { start: 0, end: text.length, inner: findFunctionBodies(text) };
    if (text.length > LARGEST_PARSE && largestPart(body) > LARGEST_PARSE) {
      return 'too large';
    }
    for (const dialect of /\.tsx$/.test(location) ? dialects.slice(1) : dialects) {
      const plugins = [...dialect, ...COMMON_PLUGINS];
      const source = { text, plugins, marks: new Uint8Array(text.length) };
      const topLevel: CodeFunction = {
        kind: 'top level',
        name: TOP_LEVEL_NAME,
        scope: '',
        start: 0,
        nameStart: 0,
        bodyStart: 0,
        end: text.length,
        unparsed: { body, keywords: '' },
        contents: emptyContents(),
      };
      if (readContents(source, topLevel)) {
        return new Outline(source, lines, topLevel);
      }
    }
    return undefined;
  }

  contentsOf(func: CodeFunction): Contents {
    readContents(this.source, func);
    return func.contents;
  }

  /** The innermost function whose header or body holds the offset. */
  functionAt(offset: number): CodeFunction {
    let func = this.topLevel;
    for (;;) {
      const functions = offset < func.bodyStart ? func.contents.functions : this.functionsIn(func);
      const inner = holding(functions, offset);
      if (!inner) {
        return func;
      }
      func = inner;
    }
  }

  /** The function that a profiler or a source map places here. `column` is 0 if unknown. */
  functionStartingAt(line: number, column: number, name: string): CodeFunction | undefined {
    const offset = this.lines.offsetOf(line, column);
    if (offset === undefined) {
      return column === 0 ? this.functionStartingOn(line, name) : undefined;
    }
    const func = this.functionAt(offset);
    if (offset < func.bodyStart) {
      return func;
    }
    // V8 places a class's initialisers at the class or at a field, depending on its version.
    const aClass = func.contents.classes.findLast(({ start, end }) => {
      return start <= offset && offset < end;
    });
    return aClass ?? this.functionStartingOn(line, name);
  }

  private functionStartingOn(line: number, name: string): CodeFunction | undefined {
    const { start, end } = this.lines.spanOf(line);
    const starting: CodeFunction[] = [];
    const around = end - start > LONGEST_WRITTEN_LINE ? [] : [this.topLevel];
    for (const func of around) {
      const { functions, classes } = this.contentsOf(func);
      const touching = [...overlapping(functions, { start, end }), ...classes];
      starting.push(...touching.filter((inner) => inner.start < end && inner.bodyStart > start));
      around.push(...touching.filter((inner) => inner.kind === 'function'));
    }
    const lastPart = name.split('.').at(-1);
    const named = starting.filter((func) => func.name === name || func.binding === lastPart);
    const possible = named.length > 0 ? named : starting;
    return possible.length === 1 ? possible[0] : undefined;
  }

  /** The parts of a line that are in the function and not in a function inside it. */
  ownSpans(func: CodeFunction, line: number): Span[] {
    const whole = this.lines.spanOf(line);
    const rest = { start: Math.max(whole.start, func.start), end: Math.min(whole.end, func.end) };
    if (rest.start >= rest.end) {
      return [];
    }
    const spans: Span[] = [];
    for (const inner of overlapping(this.functionsIn(func), rest)) {
      spans.push({ start: rest.start, end: inner.start });
      rest.start = inner.end;
    }
    return [...spans, rest];
  }

  /** Whether the function has code of its own on the line: not only comments or inner functions. */
  ownsLine(func: CodeFunction, line: number): boolean {
    const spans = this.ownSpans(func, line);
    // The `});` after a callback is not code that runs.
    const code = spans.length > 1 ? START_OF_CODE : /\S/;
    return spans.some((span) => this.hasCode(span, code));
  }

  hasCodeOn(line: number): boolean {
    const span = this.lines.spanOf(line);
    // Called for its effect: it parses the bodies around the line, which marks their comments.
    this.functionAt(span.start);
    return this.hasCode(span);
  }

  /** Parses the bodies in the span, from the outermost, until one has a statement there. */
  hasStatementStart(span: Span): boolean {
    const touching = [this.topLevel];
    for (const func of touching) {
      const { functions } = this.contentsOf(func);
      const [start, end] = [Math.max(span.start, func.start), Math.min(span.end, func.end)];
      if (this.source.marks.subarray(start, end).includes(Mark.StatementStart)) {
        return true;
      }
      overlapping(functions, span).forEach((inner) => touching.push(inner));
    }
    return false;
  }

  /**
   * Finds a function by name in an edited text, where positions are of no use. It parses every
   * body.
   */
  onlyFunctionNamed(name: string): CodeFunction | undefined {
    if (!this.byName) {
      this.byName = new Map();
      const all = this.source.text.length > LARGEST_WHOLE_OUTLINE ? [] : [this.topLevel];
      for (const func of all) {
        this.contentsOf(func).functions.forEach((inner) => all.push(inner));
        this.byName.set(func.name, this.byName.has(func.name) ? undefined : func);
      }
    }
    return name === '' ? undefined : this.byName.get(name);
  }

  /**
   * The functions directly inside `func`. This parses its body, which also marks the comments
   * there, unless the body is bare: with no function and no comment, there is nothing to find.
   */
  private functionsIn(func: CodeFunction): CodeFunction[] {
    const { unparsed } = func;
    if (unparsed) {
      unparsed.isBare ??= isBare(this.source.text, unparsed.body);
    }
    return (unparsed?.isBare ? func.contents : this.contentsOf(func)).functions;
  }

  private hasCode({ start, end }: Span, code = /\S/): boolean {
    const { text, marks } = this.source;
    for (let offset = start; offset < end; offset++) {
      if (marks[offset] !== Mark.Comment && code.test(text[offset])) {
        return true;
      }
    }
    return false;
  }
}

function holding(functions: CodeFunction[], offset: number): CodeFunction | undefined {
  const next = functions.at(countWhile(functions, (func) => func.end <= offset));
  return next && next.start <= offset ? next : undefined;
}

function overlapping(functions: CodeFunction[], { start, end }: Span): CodeFunction[] {
  return functions.slice(
    countWhile(functions, (func) => func.end <= start),
    countWhile(functions, (func) => func.start < end),
  );
}
