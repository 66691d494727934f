/**
 * Finds function bodies by matching brackets, so that only the sampled ones need parsing. This is
 * several times faster than any parser and builds no tree. It can take a block for a body, as in
 * `class A extends mixin(B) {`, so the parser confirms each body that it skips.
 */

/** From `{` to just after `}`. */
export interface Body {
  start: number;
  end: number;
  inner: Body[];
}

interface OpenBracket {
  closer: string;
  /** Set for `(`: where the code before it ends, so that a keyword such as `if` can be found. */
  codeEnd?: number;
  isTemplate?: boolean;
  /** The list that was being filled before this body began. */
  siblings?: Body[];
}

const CONDITION_KEYWORD = /(?:^|[^\w$.])(?:if|for|while|switch|catch|with|await)$/;
const KEYWORD_BEFORE_VALUE =
  /(?:^|[^\w$.])(?:return|typeof|case|in|of|do|else|void|delete|throw|yield|await|instanceof)$/;
const END_OF_VALUE = /(?:[\w$)\]'"`\u0080-\uffff]|\+\+|--)$/;
const LONGEST_KEYWORD = 12;
/** Skipping a shorter body would cost more than parsing it. */
const SHORTEST_BODY = 40;

const BRACKET_OR_QUOTE = /[(){}'"`/]/g;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const REGULAR_EXPRESSION = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const STOP_IN_STRING: Record<string, RegExp> = {
  "'": /\\[^]|'/g,
  '"': /\\[^]|"/g,
  '`': /\\[^]|`|\$\{/g,
};

/** The outermost bodies, or none if the brackets do not balance, as in JSX with an apostrophe. */
export function findFunctionBodies(text: string): Body[] {
  return new Scanner(text).scan() ?? [];
}

/** How many characters the parser may be given at once. It takes up to 180 bytes for each. */
export const LARGEST_PARSE = 3_000_000;

/** The most characters that any body has outside the bodies in it, which are parsed on their own. */
export function largestPart(outermost: Body): number {
  let largest = 0;
  const bodies = [outermost];
  for (const { start, end, inner } of bodies) {
    let own = end - start;
    for (const body of inner) {
      own -= body.end - body.start;
      bodies.push(body);
    }
    largest = Math.max(largest, own);
  }
  return largest;
}

/** A comment, a function, a class, or a brace that may open an object, which may have a method. */
const MORE_THAN_STATEMENTS =
  /\/[/*]|<!--|-->|=>|function|class|\{(?<!(?:\)|\b(?:else|try|finally|do))\s*\{)/;

/**
 * True only if the body surely holds no comment and no function. The parser does not check this.
 */
export function isBare(text: string, { start, end }: Body): boolean {
  return !MORE_THAN_STATEMENTS.test(text.slice(start + 1, end));
}

class Scanner {
  private readonly open: OpenBracket[] = [];
  private bodies: Body[] = [];
  private position = 0;
  /** Just after the last character that was neither white space nor comment. */
  private codeEnd = 0;
  /** The round brackets that closed last. */
  private lastRound = { codeEndBefore: 0, end: -1 };

  constructor(private readonly text: string) {}

  scan(): Body[] | undefined {
    for (;;) {
      BRACKET_OR_QUOTE.lastIndex = this.position;
      if (!BRACKET_OR_QUOTE.test(this.text)) {
        return this.open.length === 0 ? this.bodies : undefined;
      }
      const at = BRACKET_OR_QUOTE.lastIndex - 1;
      this.noteCodeBefore(at);
      if (this.text[at] === '/' && this.skip(COMMENT, at)) {
        continue;
      }
      this.position = at + 1;
      if (!this.read(this.text[at], at)) {
        return undefined;
      }
      this.codeEnd = this.position;
    }
  }

  private noteCodeBefore(offset: number): void {
    while (offset > this.position && this.text[offset - 1] <= ' ') {
      offset--;
    }
    if (offset > this.position) {
      this.codeEnd = offset;
    }
  }

  private codeBefore(end: number = this.codeEnd): string {
    return this.text.slice(Math.max(0, end - LONGEST_KEYWORD), end);
  }

  /** Such as the brackets of `if (…)`, which no function body follows. */
  private isAfterCondition(): boolean {
    const { codeEndBefore, end } = this.lastRound;
    return this.codeEnd === end && CONDITION_KEYWORD.test(this.codeBefore(codeEndBefore));
  }

  /** False if the text has stopped making sense. */
  private read(character: string, at: number): boolean {
    switch (character) {
      case '(':
        this.open.push({ closer: ')', codeEnd: this.codeEnd });
        return true;
      case '{':
        this.openBrace(at);
        return true;
      case ')':
      case '}':
        return this.close(character);
      case '/':
        return !this.expectsValue() || this.skip(REGULAR_EXPRESSION, at);
      default:
        return this.skipString(character);
    }
  }

  private expectsValue(): boolean {
    const before = this.codeBefore();
    return (
      this.isAfterCondition() || !END_OF_VALUE.test(before) || KEYWORD_BEFORE_VALUE.test(before)
    );
  }

  private openBrace(start: number): void {
    const before = this.codeBefore();
    if (before.endsWith('=>') || (before.endsWith(')') && !this.isAfterCondition())) {
      const body: Body = { start, end: start, inner: [] };
      this.bodies.push(body);
      this.open.push({ closer: '}', siblings: this.bodies });
      this.bodies = body.inner;
    } else {
      this.open.push({ closer: '}' });
    }
  }

  private close(character: string): boolean {
    const bracket = this.open.pop();
    if (bracket?.closer !== character) {
      return false;
    }
    if (bracket.codeEnd !== undefined) {
      this.lastRound = { codeEndBefore: bracket.codeEnd, end: this.position };
    } else if (bracket.siblings) {
      this.bodies = bracket.siblings;
      const body = this.bodies[this.bodies.length - 1];
      body.end = this.position;
      if (body.end - body.start < SHORTEST_BODY) {
        this.bodies.pop();
      }
    }
    return !bracket.isTemplate || this.skipString('`');
  }

  private skipString(quote: string): boolean {
    const stop = STOP_IN_STRING[quote];
    stop.lastIndex = this.position;
    for (let match = stop.exec(this.text); match; match = stop.exec(this.text)) {
      if (match[0] === '${') {
        this.open.push({ closer: '}', isTemplate: true });
      }
      if (!match[0].startsWith('\\')) {
        this.position = stop.lastIndex;
        return true;
      }
    }
    return false;
  }

  private skip(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    const found = pattern.test(this.text);
    if (found) {
      this.position = pattern.lastIndex;
    }
    return found;
  }
}
