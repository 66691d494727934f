import { withLineOffset } from '../../../model/line-offset';
import { magicComment } from '../../../model/magic-comment';
import type { ScriptIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { TextLines } from '../../../model/text-lines';
import { unescapeText } from '../records/escapes';

interface LineAndColumn {
  line: number;
  column: number;
}

interface DecodedScript {
  index: ScriptIndex;
  lines: TextLines;
  length: number;
  /** How far the text has moved, so that its lines are those of its file. */
  shift: number;
}

/** A script's text in the log. Most are never sampled, so it is decoded on first use. */
export class LoggedScript {
  /** A `vm` script's `lineOffset`. Set it before the first use. */
  lineOffset = 0;
  private decoded: DecodedScript | undefined;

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
    const { lines, length, shift } = this.decode();
    const shifted = offset + shift;
    return offset < 0 || shifted < 0 || shifted > length ? undefined : lines.positionOf(shifted);
  }

  private decode(): DecodedScript {
    if (!this.decoded) {
      const ran = unescapeText(this.escapedText);
      this.escapedText = Buffer.alloc(0);
      const text = withLineOffset(ran, this.lineOffset);
      const index = this.builder.addScript({
        url: magicComment(text, 'sourceURL') ?? this.url,
        text,
      });
      const shift = text.length - ran.length;
      this.decoded = { index, lines: new TextLines(text), length: text.length, shift };
    }
    return this.decoded;
  }
}
