import { LineGap } from '../model/profile';
import { LONGEST_WRITTEN_LINE, START_OF_CODE, type Span } from '../model/text-lines';
import type { OriginalPosition, SourceMap } from './maps/source-map';
import type { RanPlace, RanScript } from './ran-code';
import type { ShownFunction, ShownFunctions } from './shown-functions';
import type { Outlines } from './source-file';

/** A frame in an original file. An unknown line or column is 0. */
export interface ShownPlace {
  func: ShownFunction;
  line: number;
  column: number;
  lineGap: LineGap;
}

/** Enough of a generated line to see whether it holds several original ones. */
const EXAMINED_CHARACTERS = 5000;

export class ShownPlaces {
  constructor(
    private readonly functions: ShownFunctions,
    private readonly outlines: Outlines,
    /** The profile has V8's own position for every frame, which needs no check. */
    private readonly isExact: boolean,
  ) {}

  /** Outermost first. Nearly every chain is one place, for which `flatMap` is slow. */
  ofChain(chain: RanPlace[]): ShownPlace[] {
    return chain.length === 1 ? this.of(chain[0]) : chain.flatMap((place) => this.of(place));
  }

  /** Two frames if a bundler had moved the code out of its original function, else one. */
  private of(place: RanPlace): ShownPlace[] {
    const func = this.functions.of(place.func);
    const { script } = place.func;
    if (!script || place.line === 0) {
      return [placed(func, place)];
    }
    if (script.isChanged) {
      return [unplaced(func, LineGap.None)];
    }
    if (this.isExact && place.column !== 0 && !script.loaded.map) {
      return [placed(func, place)];
    }
    // Ticks were placed before. A trace has the same fault, and nothing to mend it with.
    if (place.func.code && script.outline?.ownSpans(place.func.code, place.line).length === 0) {
      return [unplaced(func, LineGap.InlinedCode)];
    }
    const column = script.loaded.wasWrapped && place.line === 1 ? 0 : place.column;
    return this.translate(column === place.column ? place : { ...place, column }, script, func);
  }

  private translate(place: RanPlace, script: RanScript, func: ShownFunction): ShownPlace[] {
    const { map, file } = script.loaded;
    const { column } = place;
    const original = map && this.findOriginal(place, script, map);
    if (original === 'several') {
      return [unplaced(func, LineGap.MinifiedCode)];
    }
    if (original) {
      return this.inOriginal(func, original, column !== 0);
    }
    if (func.file !== file) {
      return [unplaced(func, LineGap.NotInSourceMap)];
    }
    if (column === 0 && this.isMinified(place, script)) {
      return [unplaced(func, LineGap.MinifiedCode)];
    }
    const isCode = script.outline?.hasCodeOn(place.line) !== false;
    return [isCode ? placed(func, place) : unplaced(func, LineGap.None)];
  }

  /** A line can also be long because of a text or a table, which leaves its number useful. */
  private isMinified({ line }: RanPlace, { outline }: RanScript): boolean {
    const span = outline?.lines.spanOf(line);
    if (!outline || !span || span.end - span.start <= LONGEST_WRITTEN_LINE) {
      return false;
    }
    return outline.hasStatementStart({ start: span.start + LONGEST_WRITTEN_LINE, end: span.end });
  }

  private inOriginal(
    func: ShownFunction,
    position: OriginalPosition,
    hasColumn: boolean,
  ): ShownPlace[] {
    const { file, line } = position;
    const outline = this.outlines.of(file);
    if (outline?.hasCodeOn(line) === false) {
      return [unplaced(func, LineGap.NotInSourceMap)];
    }
    const place = { func, line, column: hasColumn ? position.column : 0, lineGap: LineGap.None };
    const isInside = line >= (func.line ?? 0) && line <= (func.endLine ?? Infinity);
    if (file === func.file && (isInside || !outline)) {
      return [place];
    }
    const holder = this.functions.around(position);
    if (holder.code && holder.code === func.code) {
      return [place];
    }
    return [unplaced(func, LineGap.None), { ...place, func: holder }];
  }

  private findOriginal(
    place: RanPlace,
    script: RanScript,
    map: SourceMap,
  ): OriginalPosition | 'several' | undefined {
    const exact = place.column === 0 ? undefined : map.originalOf(place.line, place.column);
    if (exact) {
      return exact;
    }
    const { line, func } = place;
    const positionsIn = (spans?: Span[]): OriginalPosition[] =>
      this.columnsOfCode(line, spans, script, map)
        .flatMap((column) => map.originalOf(line, column) ?? [])
        .sort(byPosition);
    const own = positionsIn(func.code && script.outline?.ownSpans(func.code, line));
    if (own.length === 0) {
      return undefined;
    }
    // The tick may be in any other function on the line that was inlined into this one.
    return this.isOneStatement(own) && this.isOneStatement(positionsIn()) ? own[0] : 'several';
  }

  /** The mapped columns in some parts of a line, or in all of it. */
  private columnsOfCode(
    line: number,
    own: Span[] | undefined,
    script: RanScript,
    map: SourceMap,
  ): number[] {
    const { file } = script.loaded;
    const whole = this.outlines.linesOf(file)?.spanOf(line);
    if (!whole) {
      return map.mappedColumns(line, 1, EXAMINED_CHARACTERS);
    }
    const spans = own?.length ? own : [whole];
    const toColumn = (offset: number): number => offset - whole.start + 1;
    const columns = spans.flatMap(({ start, end }) =>
      map.mappedColumns(
        line,
        toColumn(start),
        toColumn(Math.min(end, start + EXAMINED_CHARACTERS)),
      ),
    );
    const matching = (pattern: RegExp): number[] =>
      columns.filter((column) => pattern.test(file.text?.[whole.start + column - 1] ?? ''));
    // Mappings on white space and closing marks often belong to the statement before.
    const choices = [matching(START_OF_CODE), matching(/\S/), columns];
    return choices.find((choice) => choice.length > 0) ?? [toColumn(spans[0].start)];
  }

  /** Compilers print a statement on one line, however many it was written on. */
  private isOneStatement(positions: OriginalPosition[]): boolean {
    const [first, last] = [positions[0], positions[positions.length - 1]];
    if (positions.some(({ file }) => file !== first.file)) {
      return false;
    }
    if (positions.every(({ line }) => line === first.line)) {
      return true;
    }
    const outline = this.outlines.of(first.file);
    const end = outline?.lines.offsetOf(last.line, last.column);
    if (!outline || end === undefined) {
      return false;
    }
    return !outline.hasStatementStart({
      start: outline.lines.spanOf(first.line).end,
      end: end + 1,
    });
  }
}

function byPosition(a: OriginalPosition, b: OriginalPosition): number {
  return a.line - b.line || a.column - b.column;
}

/** Spelled out, because a spread for each frame of a large profile would be slow. */
function placed(func: ShownFunction, { line, column, lineGap }: RanPlace): ShownPlace {
  return { func, line, column, lineGap };
}

function unplaced(func: ShownFunction, lineGap: LineGap): ShownPlace {
  return { func, line: 0, column: 0, lineGap };
}
