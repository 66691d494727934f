import { decodedMappings, type SourceMapSegment, type TraceMap } from '@jridgewell/trace-mapping';
import { IndexedMappings } from './indexed-mappings';

/** Lines and columns count from 0, as in the map. */
export interface Mappings {
  /**
   * A line's segments, in order. It includes all from column `from` to `to` and the last one before
   * `from`, and may include more.
   */
  segmentsIn(line: number, from: number, to: number): readonly SourceMapSegment[];
  /** Enough segments from all over the map to tell whether it fits a source. */
  sample(): Iterable<SourceMapSegment>;
}

/** Decoded whole, mappings take 20 bytes for each character. */
const LONGEST_DECODED = 5_000_000;

/** `encoded` is absent for a map with sections, which has been decoded already. */
export function mappingsOf(trace: TraceMap, encoded = ''): Mappings {
  const indexed = encoded.length > LONGEST_DECODED ? IndexedMappings.of(encoded) : undefined;
  return (
    indexed ?? {
      segmentsIn: (line) => decodedMappings(trace)[line] ?? [],
      sample: () => decodedMappings(trace).flat(),
    }
  );
}
