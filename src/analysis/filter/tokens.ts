import { InputError } from '../../model/input-error';

export interface Token {
  kind: 'word' | 'text' | 'operator' | 'open' | 'close' | 'end';
  /** Quoted text comes without its quotes. */
  value: string;
  /** 0-based. */
  offset: number;
}

export class FilterError extends InputError {
  readonly column: number;

  constructor(
    readonly problem: string,
    offset: number,
  ) {
    super(`The filter has an error at column ${offset + 1}: ${problem}.`);
    this.column = offset + 1;
  }
}

const OPERATOR = /!=|<=|>=|==?|[<>~]/y;
const WORD = /[^\s()=!<>~"'“”]+/y;
/** Only a quote can be escaped, so that a Windows path needs no doubled backslashes. */
const QUOTED = /"((?:\\"|[^"])*)"|'((?:\\'|[^'])*)'|“([^”]*)”/y;

/** Always ends with an `end` token. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let offset = 0;
  while (offset < text.length) {
    if (/\s/.test(text[offset])) {
      offset++;
    } else {
      const { length, ...token } = readToken(text, offset);
      tokens.push({ ...token, offset });
      offset += length;
    }
  }
  return [...tokens, { kind: 'end', value: '', offset }];
}

function readToken(text: string, offset: number): Omit<Token, 'offset'> & { length: number } {
  const matchHere = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    return pattern.exec(text);
  };
  const character = text[offset];
  if (character === '(' || character === ')') {
    return { kind: character === '(' ? 'open' : 'close', value: character, length: 1 };
  }
  const operator = matchHere(OPERATOR)?.[0];
  if (operator) {
    return { kind: 'operator', value: operator === '==' ? '=' : operator, length: operator.length };
  }
  const word = matchHere(WORD)?.[0];
  if (word) {
    return { kind: 'word', value: word, length: word.length };
  }
  const quoted = matchHere(QUOTED);
  if (quoted) {
    const value = (quoted[1] ?? quoted[2] ?? quoted[3]).replaceAll(`\\${character}`, character);
    return { kind: 'text', value, length: quoted[0].length };
  }
  const problem = character === '!' ? 'write "not" or "!=" for "!"' : 'this quote is never closed';
  throw new FilterError(problem, offset);
}
