import { LineGap } from '../../model/profile';
import { LONGEST_WRITTEN_LINE, START_OF_CODE, type Span } from '../../model/text-lines';
import type { OriginalPosition, SourceMap } from '../maps/source-map';
import type { RanPlace, RanScript } from './ran-code';
import type { ShownFunction, ShownFunctions } from './shown-functions';
import type { Outlines } from '../texts/source-file';

/** A frame in an original file. An unknown line or column is 0. */
export interface ShownPlace {
  func: ShownFunction;
  line: number;
  /** Where only the statement is known, its last line. */
  endLine?: number;
  column: number;
  lineGap: LineGap;
}

/** A compiler prints a statement on one line, which then stands for all that it was written on. */
type OriginalLines = OriginalPosition & { endLine?: number };

/** Enough of a generated line to see whether it holds several original ones. */
const EXAMINED_CHARACTERS = 5000;

export class ShownPlaces {
  constructor(
    private readonly functions: ShownFunctions,
    private readonly outlines: Outlines,
  ) {}

  /**
   * Gives the places outermost first. `isExact` says that V8 recorded the position of every frame,
   * so that none needs checking. A chain of one, the usual case, is spared the slow `flatMap`.
   */
  ofChain(chain: RanPlace[], isExact: boolean): ShownPlace[] {
    return chain.length === 1
      ? this.of(chain[0], isExact)
      : chain.flatMap((place) => this.of(place, isExact));
  }

  /** Two frames if a bundler had moved the code out of its original function, else one. */
  private of(place: RanPlace, isExact: boolean): ShownPlace[] {
    const func = this.functions.of(place.func);
    const { script } = place.func;
    if (script?.isChanged) {
      return [unplaced(func, LineGap.ChangedSource)];
    }
    if (!script || place.line === 0) {
      return [placed(func, place)];
    }
    if (isExact && place.column !== 0 && !script.loaded.map) {
      return [placed(func, place)];
    }
    // A line outside the function belongs to code that V8 inlined into it. `TickPlacer` has already
    // moved the ticks that it could. A sample from a Chrome trace can have such a line too, but
    // does not say enough to find the callee, so it loses its line.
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
    position: OriginalLines,
    hasColumn: boolean,
  ): ShownPlace[] {
    const { file, line, endLine } = position;
    const outline = this.outlines.of(file);
    if (outline?.hasCodeOn(line) === false) {
      return [unplaced(func, LineGap.NotInSourceMap)];
    }
    const place = {
      func,
      line,
      endLine,
      column: hasColumn ? position.column : 0,
      lineGap: LineGap.None,
    };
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
  ): OriginalLines | 'several' | undefined {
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
    const all = positionsIn();
    if (!this.isOneStatement(own) || !this.isOneStatement(all)) {
      return 'several';
    }
    return {
      ...own[0],
      endLine: Math.max(...[own, all].map((positions) => positions.at(-1)?.line ?? 0)),
    };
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

/** The fields are copied by name: `...` for each frame of a large profile would be slow. */
function placed(func: ShownFunction, { line, column, lineGap }: RanPlace): ShownPlace {
  return { func, line, column, lineGap };
}

function unplaced(func: ShownFunction, lineGap: LineGap): ShownPlace {
  return { func, line: 0, column: 0, lineGap };
}
