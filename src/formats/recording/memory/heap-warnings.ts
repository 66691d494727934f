import type { HeapMeasure } from '../../../catalog/measures';
import type { HeapReading } from './heap-reading';
import type { ThreadHeap } from './thread-heap';

/** Less than this is not worth a warning. */
const NOTABLE_BYTES = 20e6;

/** What a memory run's figures leave out, where that is much. A later reading may change it. */
export function heapWarnings(measure: HeapMeasure, heaps: ThreadHeap[]): string[] {
  const warnings = [];
  if (measure === 'retained' && heaps.some(hasFreedItsPeak)) {
    warnings.push(
      'Most of the memory that the program held at its peak was freed before the end, and is not shown; to see it, stop the recording while the memory is high.',
    );
  }
  if (heaps.some(growsOutsideHeap)) {
    warnings.push(
      'Memory grew more outside the heap than in it, as the contents of Buffers and typed arrays do, and those bytes are on no function; see the timeline.',
    );
  }
  return warnings;
}

function bytesOf({ amounts }: HeapReading): number {
  return [...amounts.values()].reduce((sum, { bytes }) => sum + bytes, 0);
}

function hasFreedItsPeak({ readings }: ThreadHeap): boolean {
  const totals = readings.map(bytesOf);
  const peak = totals.reduce((most, bytes) => Math.max(most, bytes), 0);
  return peak > NOTABLE_BYTES && (totals.at(-1) ?? 0) < peak / 2;
}

function growsOutsideHeap({ thread }: ThreadHeap): boolean {
  const { memory = [] } = thread.info;
  const growthOf = (part: 'heapUsed' | 'external'): number =>
    (memory.at(-1)?.[part] ?? 0) - (memory.at(0)?.[part] ?? 0);
  return growthOf('external') > Math.max(NOTABLE_BYTES, growthOf('heapUsed'));
}
