import type { SourceMapSegment } from '@jridgewell/trace-mapping';
import { countWhile } from '../../model/count-while';
import { magicComment } from '../../model/magic-comment';
import { TextLines } from '../../model/text-lines';
import { isDependency } from '../paths/locations';
import type { SourceFile } from '../texts/source-file';
import { mappingsOf, type Mappings } from './mappings';
import {
  readSourceMap,
  type FileAccess,
  type MapFault,
  type SourceMapFile,
} from './read-source-map';

export interface OriginalPosition {
  file: SourceFile;
  line: number;
  column: number;
  /** The identifier that stood there, if the map says. */
  name?: string;
}

export type MapProblem = MapFault | 'cyclic' | 'stale';

export interface MapContext extends FileAccess {
  /** Where a file that is not at its recorded location has been found. */
  relocate(location: string): string;
  onProblem(problem: MapProblem, location: string): void;
}

interface Original {
  file: SourceFile;
  /** Set if the file was itself generated. */
  map?: SourceMap;
}

const LONGEST_CHAIN = 8;
/** An edit that moves lines leaves many mappings past the end of their line. */
const MOST_STRAY_MAPPINGS = 2;

/** A map with the maps of its sources, and theirs, which are read when a position leads there. */
export class SourceMap {
  private readonly originals = new Map<number, Original | undefined>();
  private decoded: Mappings | undefined;
  private segmentsBySource: SourceMapSegment[][] | undefined;

  private constructor(
    private readonly content: SourceMapFile,
    /** The generated files that led here, the last being the one that this map is for. */
    private readonly chain: SourceFile[],
    private readonly context: MapContext,
  ) {}

  /** The map of the last file in `chain`, if it has one that can be read. */
  static load(chain: SourceFile[], context: MapContext, url?: string): SourceMap | undefined {
    const { location, text = '' } = chain[chain.length - 1];
    const mapUrl = url || magicComment(text, 'sourceMappingURL');
    const content = mapUrl && readSourceMap(mapUrl, location, context);
    if (content === 'missing' || content === 'damaged') {
      context.onProblem(content, location);
      return undefined;
    }
    return content ? new SourceMap(content, chain, context) : undefined;
  }

  hasOriginalAt(location: string): boolean {
    return this.content.sources.some(
      (source, index) => source?.location === location && this.readOriginal(index),
    );
  }

  /** The original of a whole file, if it was made from just one. */
  onlyOriginal(): SourceFile | undefined {
    const original = this.content.sources.length === 1 ? this.originalAt(0) : undefined;
    return original?.map ? original.map.onlyOriginal() : original?.file;
  }

  /** Reads every file that a later look-up could need, and decodes nothing. */
  readAll(): void {
    this.content.sources.forEach((_, index) => this.readOriginal(index)?.map?.readAll());
  }

  /** The columns from `from` up to `to` at which a line has a mapping. */
  mappedColumns(line: number, from: number, to: number): number[] {
    const segments = this.segmentsIn(line, from, to);
    const before = (column: number): number => countWhile(segments, ([at]) => at + 1 < column);
    return segments.slice(before(from), before(to)).map(([at]) => at + 1);
  }

  originalOf(line: number, column: number): OriginalPosition | undefined {
    const segments = this.segmentsIn(line, column, column);
    const segment = segments[countWhile(segments, ([at]) => at < column) - 1];
    if (segment === undefined || segment.length === 1) {
      return undefined;
    }
    const [, source, originalLine, originalColumn, name = -1] = segment;
    const original = originalLine < 0 ? undefined : this.originalAt(source);
    const position = { line: originalLine + 1, column: Math.max(originalColumn, 0) + 1 };
    if (original?.map) {
      // A bundler may map a line by its start, where the next map has only indentation.
      const firstColumn = (original.map.segmentsIn(position.line, 1, 1).at(0)?.[0] ?? 0) + 1;
      return original.map.originalOf(position.line, Math.max(position.column, firstColumn));
    }
    return original && { file: original.file, ...position, name: this.content.trace.names[name] };
  }

  private get mappings(): Mappings {
    return (this.decoded ??= mappingsOf(this.content.trace, this.content.encoded));
  }

  private segmentsIn(line: number, from: number, to: number): readonly SourceMapSegment[] {
    return this.mappings.segmentsIn(line - 1, from - 1, to - 1);
  }

  private originalAt(index: number): Original | undefined {
    if (!this.originals.has(index)) {
      const original = this.readOriginal(index);
      const isStale = original !== undefined && this.isStale(index, original.file);
      if (isStale) {
        this.context.onProblem('stale', original.file.location);
      }
      this.originals.set(index, isStale ? undefined : original);
    }
    return this.originals.get(index);
  }

  private readOriginal(index: number): Original | undefined {
    const source = this.content.sources[index];
    if (!source) {
      return undefined;
    }
    const location =
      source.text === undefined ? this.context.relocate(source.location) : source.location;
    const text = source.text ?? this.context.read(location);
    // A package that ships maps without sources is best shown in the code that it does ship.
    if (text === undefined && isDependency(location)) {
      return undefined;
    }
    const file = { location, text };
    const isMetAgain = this.chain.some((made) => made.location === location && made.text === text);
    if (isMetAgain || this.chain.length > LONGEST_CHAIN) {
      this.context.onProblem('cyclic', this.chain[0].location);
      return undefined;
    }
    return { file, map: SourceMap.load([...this.chain, file], this.context) };
  }

  /** Whether a source that the map does not embed has been edited since the map was made. */
  private isStale(index: number, { text }: SourceFile): boolean {
    if (text === undefined || this.content.sources[index]?.text !== undefined) {
      return false;
    }
    this.segmentsBySource ??= groupBySource(this.mappings, this.content);
    const segments = this.segmentsBySource[index];
    const lines = new TextLines(text);
    const stray = segments.filter(
      ([, , line = 0, column = 0]) => lines.offsetOf(line + 1, column + 1) === undefined,
    );
    return stray.length > MOST_STRAY_MAPPINGS;
  }
}

function groupBySource(mappings: Mappings, { sources }: SourceMapFile): SourceMapSegment[][] {
  const groups = sources.map((): SourceMapSegment[] => []);
  for (const segment of mappings.sample()) {
    groups[segment[1] ?? -1]?.push(segment);
  }
  return groups;
}
