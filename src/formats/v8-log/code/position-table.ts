/** In place of an inlining id: the code's own function. */
export const NOT_INLINED = -1;

export interface SourcePosition {
  /** In the text of the script that holds the function. */
  offset: number;
  inlining: number;
}

/** A call that was inlined: its own position, and which function it called. */
export interface InlinedCall extends SourcePosition {
  /** An index into the code's inlined functions; absent if the function inlined itself. */
  callee: number | undefined;
}

export interface PositionTable {
  /** Ascending. The code from each up to the next came from the position with the same index. */
  codeOffsets: number[];
  positions: SourcePosition[];
  /** By inlining id. */
  calls: InlinedCall[];
}

const ZERO = 0x30;

/** Parses the two tables of a `code-source-info` record, such as `C0O51C9O143I0` and `F0O110`. */
export function parsePositionTable(positions: string, calls: string): PositionTable {
  const table: PositionTable = { codeOffsets: [], positions: [], calls: [] };
  for (const entries = new Entries(positions); entries.skip('C');) {
    table.codeOffsets.push(entries.number() ?? 0);
    table.positions.push(entries.position());
  }
  for (const entries = new Entries(calls); entries.skip('F');) {
    const callee = entries.number();
    table.calls.push({ ...entries.position(), callee });
  }
  return table;
}

/** Letters with a number after each. A large program's log has millions, too many for a RegExp. */
class Entries {
  private at = 0;

  constructor(private readonly text: string) {}

  skip(character: string): boolean {
    const isNext = this.text[this.at] === character;
    this.at += isNext ? 1 : 0;
    return isNext;
  }

  /** `O-1` is V8's way to say that there is no position. */
  position(): SourcePosition {
    this.skip('O');
    const isNegative = this.skip('-');
    const digits = this.number();
    const offset = isNegative || digits === undefined ? -1 : digits;
    const inlining = this.skip('I') ? this.number() : undefined;
    return { offset, inlining: inlining ?? NOT_INLINED };
  }

  number(): number | undefined {
    const start = this.at;
    let value = 0;
    for (; this.at < this.text.length; this.at++) {
      const digit = this.text.charCodeAt(this.at) - ZERO;
      if (digit < 0 || digit > 9) {
        break;
      }
      value = value * 10 + digit;
    }
    return this.at > start ? value : undefined;
  }
}
