import { TextLines } from '../../model/text-lines';
import { Outline } from '../syntax/outline';

/** One version of a file, or of code that has no file. Its text is analysed on first use. */
export interface SourceFile {
  location: string;
  /** As the profiler gave it. An original source has none. */
  url?: string;
  text?: string;
  /** A compiler made this text from the file at `location`, so it must not be shown as that file. */
  isGenerated?: boolean;
  /** The file of this name in the workspace turned out to be another one. */
  isNamesake?: boolean;
}

/** Keeps the lines and the outline of each text, for as long as its file is in use. */
export class Outlines {
  /** The files that have no outline because of their size. */
  readonly tooLarge = new Set<SourceFile>();
  private readonly lineTables = new WeakMap<SourceFile, TextLines>();
  private readonly outlines = new WeakMap<SourceFile, Outline | undefined>();

  linesOf(file: SourceFile): TextLines | undefined {
    if (file.text !== undefined && !this.lineTables.has(file)) {
      this.lineTables.set(file, new TextLines(file.text));
    }
    return this.lineTables.get(file);
  }

  of(file: SourceFile): Outline | undefined {
    if (!this.outlines.has(file)) {
      const lines = this.linesOf(file);
      const outline = lines && Outline.of(file.text ?? '', lines, file.location);
      if (outline === 'too large') {
        this.tooLarge.add(file);
      }
      this.outlines.set(file, outline === 'too large' ? undefined : outline);
    }
    return this.outlines.get(file);
  }
}
