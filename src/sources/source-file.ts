import { TextLines } from '../model/text-lines';
import { Outline } from './syntax/outline';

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
      this.outlines.set(file, lines && Outline.of(file.text ?? '', lines, file.location));
    }
    return this.outlines.get(file);
  }
}
