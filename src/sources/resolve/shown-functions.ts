import type { FunctionFacts } from '../../model/code-tables';
import type { Span } from '../../model/text-lines';
import type { OriginalPosition, SourceMap } from '../maps/source-map';
import { isTopLevel, type RanFunction, type RanScript } from './ran-code';
import type { Outlines, SourceFile } from '../texts/source-file';
import { TOP_LEVEL_NAME, type CodeFunction } from '../syntax/code-function';
import type { Outline } from '../syntax/outline';

/** A function as the user knows it: in its original file, under its original name. */
export interface ShownFunction extends Omit<FunctionFacts, 'script'> {
  file?: SourceFile;
  code?: CodeFunction;
}

export class ShownFunctions {
  private readonly shown = new Map<RanFunction, ShownFunction>();

  constructor(private readonly outlines: Outlines) {}

  of(func: RanFunction): ShownFunction {
    let shown = this.shown.get(func);
    if (!shown) {
      shown = this.describe(func);
      this.shown.set(func, shown);
    }
    return shown;
  }

  /** The function that an original position lies in. */
  around({ file, line, column }: OriginalPosition): ShownFunction {
    const outline = this.outlines.of(file);
    const offset = outline?.lines.offsetOf(line, column);
    if (!outline || offset === undefined) {
      return { file, name: '' };
    }
    const code = outline.functionAt(offset);
    // A position at the very start of a function is the code that creates it.
    return this.fromCode(file, offset === code.start ? (code.parent ?? code) : code);
  }

  private describe(func: RanFunction): ShownFunction {
    const { script, code, name, kind, line, column, endLine } = func;
    if (!script) {
      return { name, kind, line, column };
    }
    const { file, map } = script.loaded;
    if (script.isChanged) {
      return this.findByName(func, script);
    }
    const original = map && this.findOriginal(func, map);
    if (original) {
      return original;
    }
    if (code) {
      return this.fromCode(file, code, code.kind === 'top level' ? '' : name);
    }
    const shownName = isTopLevel(name, line, column) ? TOP_LEVEL_NAME : name;
    return { file, name: shownName, kind, line, column, endLine };
  }

  private fromCode(file: SourceFile, code: CodeFunction, name = ''): ShownFunction {
    const lines = this.outlines.linesOf(file);
    return {
      file,
      code,
      name: name || code.name,
      scope: code.scope,
      ...lines?.positionOf(code.nameStart),
      endLine: lines?.positionOf(Math.max(code.end - 1, 0)).line,
    };
  }

  private topLevelOf(file: SourceFile): ShownFunction {
    const code = this.outlines.of(file)?.topLevel;
    return code ? this.fromCode(file, code) : { file, name: TOP_LEVEL_NAME, line: 1, column: 1 };
  }

  /** In a file that has changed, a function is known only by a name that no other has. */
  private findByName(func: RanFunction, { loaded: { file }, outline }: RanScript): ShownFunction {
    if (isTopLevel(func.name, func.line, func.column)) {
      return this.topLevelOf(file);
    }
    const code = outline?.onlyFunctionNamed(func.name);
    if (code) {
      return this.fromCode(file, code, func.name);
    }
    return { file, name: func.name || `(anonymous, was at ${func.line}:${func.column})` };
  }

  private findOriginal(func: RanFunction, map: SourceMap): ShownFunction | undefined {
    const { code, name } = func;
    if (code ? code.kind === 'top level' : isTopLevel(func.name, func.line, func.column)) {
      const file = map.onlyOriginal();
      return file && this.topLevelOf(file);
    }
    const outline = func.script?.outline;
    if (!code || !outline) {
      const start = map.originalOf(func.line, func.column);
      return start && { ...start, name };
    }
    const header = positionsIn({ start: code.start, end: code.bodyStart }, outline, map);
    const [first, last] = endsOfBody(code, outline, map);
    const file = (header.at(0) ?? first)?.file;
    if (!file) {
      return undefined;
    }
    if (!this.outlines.of(file)) {
      const start = header.at(0) ?? first;
      const { line, column } = outline.lines.positionOf(code.nameStart);
      const originalName = code.declaredName && map.originalOf(line, column)?.name;
      const endLine = last?.file === file ? last.line : undefined;
      return { ...start, file, name: originalName || name || code.name, endLine };
    }
    return this.matchHeader(header, last, name) ?? this.matchBody(first, last);
  }

  /** The original function whose header the generated header was made from. */
  private matchHeader(
    header: OriginalPosition[],
    last: OriginalPosition | undefined,
    name: string,
  ): ShownFunction | undefined {
    for (const { file, line, column } of header) {
      const outline = this.outlines.of(file);
      const code = outline?.functionStartingAt(line, column, name);
      // A wrapper around a module may be mapped to its start, but ends beyond its first function.
      const isWrapper = code && last?.file === file && this.offsetOf(last) > code.end;
      if (code && !isWrapper) {
        return this.fromCode(file, code, name.startsWith('<') ? name : '');
      }
    }
    return undefined;
  }

  /**
   * The innermost original function around the whole of a generated body. This is for a function
   * that a compiler made up, such as the generator that stands in for the body of an `async`
   * function.
   */
  private matchBody(first?: OriginalPosition, last?: OriginalPosition): ShownFunction | undefined {
    if (!first || !last || first.file !== last.file) {
      return undefined;
    }
    const [start, end] = [this.offsetOf(first), this.offsetOf(last)];
    let code = this.outlines.of(first.file)?.functionAt(start);
    while (code?.parent && (start < code.bodyStart || end < code.start || end > code.end)) {
      code = code.parent;
    }
    return code && this.fromCode(first.file, code);
  }

  private offsetOf({ file, line, column }: OriginalPosition): number {
    return this.outlines.linesOf(file)?.offsetOf(line, column) ?? 0;
  }
}

/** How much of a header, and of each end of a body, is searched for mappings. */
const SEARCHED_CHARACTERS = 2000;

function endsOfBody(
  { bodyStart, end }: CodeFunction,
  outline: Outline,
  map: SourceMap,
): (OriginalPosition | undefined)[] {
  const tail = { start: Math.max(bodyStart, end - SEARCHED_CHARACTERS), end };
  return [
    positionsIn({ start: bodyStart, end }, outline, map).at(0),
    positionsIn(tail, outline, map).at(-1),
  ];
}

function positionsIn({ start, end }: Span, outline: Outline, map: SourceMap): OriginalPosition[] {
  const from = outline.lines.positionOf(start);
  const to = outline.lines.positionOf(Math.min(end, start + SEARCHED_CHARACTERS));
  const positions: OriginalPosition[] = [];
  for (let line = from.line; line <= to.line; line++) {
    const firstColumn = line === from.line ? from.column : 1;
    const columns = map.mappedColumns(line, firstColumn, line === to.line ? to.column : Infinity);
    positions.push(...columns.flatMap((column) => map.originalOf(line, column) ?? []));
  }
  return positions;
}
