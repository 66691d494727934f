import { magicComment } from '../../model/magic-comment';
import type { ScriptIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { TextLines } from '../../model/text-lines';
import { unescapeText } from './escapes';

interface LineAndColumn {
  line: number;
  column: number;
}

/** A script's text in the log. Most are never sampled, so it is decoded on first use. */
export class LoggedScript {
  private decoded: { index: ScriptIndex; lines: TextLines; length: number } | undefined;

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
    const { lines, length } = this.decode();
    return offset < 0 || offset > length ? undefined : lines.positionOf(offset);
  }

  private decode(): NonNullable<LoggedScript['decoded']> {
    if (!this.decoded) {
      const text = unescapeText(this.escapedText);
      this.escapedText = Buffer.alloc(0);
      const index = this.builder.addScript({
        url: magicComment(text, 'sourceURL') ?? this.url,
        text,
      });
      this.decoded = { index, lines: new TextLines(text), length: text.length };
    }
    return this.decoded;
  }
}
