import type { ScriptIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { unescapeText } from './escapes';
import { lastAtMost } from './last-at-most';

interface LineAndColumn {
  line: number;
  column: number;
}

const LINE_END = /\r\n?|[\n\u2028\u2029]/g;

/** A script's text in the log. Most are never sampled, so it is decoded on first use. */
export class LoggedScript {
  private decoded: { index: ScriptIndex; lineStarts: number[]; length: number } | undefined;

  constructor(
    private readonly builder: ProfileBuilder,
    /** Empty for code without a name. */
    readonly url: string,
    private escapedText: Buffer,
  ) {}

  get index(): ScriptIndex {
    return this.decode().index;
  }

  /** `offset` counts UTF-16 units from the start of the text. */
  positionAt(offset: number): LineAndColumn | undefined {
    const { lineStarts, length } = this.decode();
    if (offset < 0 || offset > length) {
      return undefined;
    }
    const row = lastAtMost(lineStarts, offset);
    return { line: row + 1, column: offset - lineStarts[row] + 1 };
  }

  private decode(): NonNullable<LoggedScript['decoded']> {
    if (!this.decoded) {
      const text = unescapeText(this.escapedText);
      this.escapedText = Buffer.alloc(0);
      const index = this.builder.addScript({
        url: magicComment(text, 'sourceURL') ?? this.url,
        text,
        sourceMapUrl: magicComment(text, 'sourceMappingURL'),
      });
      this.decoded = { index, lineStarts: lineStartsOf(text), length: text.length };
    }
    return this.decoded;
  }
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  while (LINE_END.test(text)) {
    starts.push(LINE_END.lastIndex);
  }
  return starts;
}

/**
 * The value of the last `//# name=value`. Only comments and a wrapper's closing brackets may
 * follow it, which tells it from the same words in a string, as every compiler has them.
 */
function magicComment(text: string, name: string): string | undefined {
  const opening = `//# ${name}=`;
  const start = text.lastIndexOf(opening);
  if (start < 0) {
    return undefined;
  }
  const [value, ...laterLines] = text.slice(start + opening.length).split('\n');
  const isLast = laterLines.every((line) => /^[\s)};]*(\/\/|$)/.test(line));
  return isLast ? /^([^\s'"`]+)\s*$/.exec(value)?.[1] : undefined;
}
