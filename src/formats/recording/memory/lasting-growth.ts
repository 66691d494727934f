import type { StackIndex } from '../../../model/profile';
import { middleOf, type Amount, type HeapReading } from './heap-reading';

export type AddRow = (stack: StackIndex, time: number, amount: Amount) => void;

/**
 * Dates the bytes that are alive at the last reading: each by the time since which its stack has
 * held that much without a break. So all rows add up to what is alive, and those of a time range
 * to what grew in it and stayed.
 *
 * Readings of 5, 2, 2, 6, 4 give 2 at the first and 2 at the fourth. A cache that keeps replacing
 * its entries holds young objects only, and yet has grown only when it filled.
 */
export function addLastingGrowth(readings: HeapReading[], addRow: AddRow): void {
  for (const [stack, alive] of readings.at(-1)?.amounts ?? []) {
    let lastingBytes = alive.bytes;
    for (let index = readings.length - 1; lastingBytes > 0; index--) {
      const before = readings[index - 1]?.amounts.get(stack)?.bytes ?? 0;
      if (before < lastingBytes) {
        const bytes = lastingBytes - before;
        // A row without a sample would count as empty.
        const samples = Math.max(1, Math.round((alive.samples * bytes) / alive.bytes));
        addRow(stack, middleOf(readings[index]), { bytes, samples });
        lastingBytes = before;
      }
    }
  }
}
