/**
 * A sample lasts until the next, unless the sampler paused in between. The sample then keeps one
 * usual interval, and a row that counts as no sample takes the rest:
 *
 *     work 1 ms, work 2000 ms, work 1 ms   →   work 1 ms, work 1 ms, pause 1999 ms, work 1 ms
 */
import type { NumberArray } from './column';
import { NONE, VmState, type MetricIndex, type SampleTable, type StackIndex } from './profile';

export const PAUSE_NAME = '(not sampled)';

/** More than a busy machine delays a sample by. */
const LONGEST_DELAY_MS = 250;
const SHORTEST_PAUSE_IN_INTERVALS = 5;
const DEFAULT_INTERVAL_MICROSECONDS = 1000;
const FEWEST_TELLING_SAMPLES = 3;

export interface Pauses {
  /** The rows of the samples that a pause follows, ascending. */
  rows: number[];
  intervalMs: number;
  totalMs: number;
}

export interface Sampling {
  /** The sampler rests whenever no JavaScript runs, as Bun's does, so pauses are many and short. */
  skipsWaits: boolean;
  /** The requested interval, used for a thread with too few samples to show the real one. */
  intervalMicroseconds?: number;
  /** An idle sample may last any time. */
  isIdle: (stack: StackIndex) => boolean;
}

export function mayHavePauses(longestSampleMs: number, skipsWaits: boolean): boolean {
  return longestSampleMs > longestUnsuspected(skipsWaits);
}

function longestUnsuspected(skipsWaits: boolean): number {
  return skipsWaits ? 0 : LONGEST_DELAY_MS;
}

export function findPauses(
  stacks: Int32Array,
  durations: Float64Array,
  { skipsWaits, isIdle, intervalMicroseconds = DEFAULT_INTERVAL_MICROSECONDS }: Sampling,
): Pauses | undefined {
  const isBusy = (row: number): boolean => !isIdle(stacks[row]);
  const candidates = rowsLongerThan(longestUnsuspected(skipsWaits), durations).filter(isBusy);
  if (candidates.length === 0) {
    return undefined;
  }
  const busy = durations.filter((duration, row) => duration > 0 && isBusy(row)).sort();
  const intervalMs =
    usualInterval(skipsWaits ? withinBursts(busy) : busy) ?? intervalMicroseconds / 1000;
  const rows = candidates.filter(
    (row) => durations[row] > SHORTEST_PAUSE_IN_INTERVALS * intervalMs,
  );
  const totalMs = rows.reduce((sum, row) => sum + durations[row] - intervalMs, 0);
  return rows.length > 0 ? { rows, intervalMs, totalMs } : undefined;
}

function rowsLongerThan(limit: number, durations: Float64Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < durations.length; row++) {
    if (durations[row] > limit) {
      rows.push(row);
    }
  }
  return rows;
}

/**
 * Keeps the durations near the shortest. Under a sampler that skips waits, most samples of an idle
 * server are followed by a pause, so only the shortest ones show the real interval.
 */
function withinBursts(ascending: Float64Array): Float64Array {
  const short = ascending[Math.min(FEWEST_TELLING_SAMPLES, ascending.length) - 1];
  const longest = Math.min(SHORTEST_PAUSE_IN_INTERVALS * short, LONGEST_DELAY_MS);
  return ascending.filter((duration) => duration <= longest);
}

function usualInterval(ascending: Float64Array): number | undefined {
  return ascending.length < FEWEST_TELLING_SAMPLES
    ? undefined
    : ascending[(ascending.length - 1) >> 1];
}

export function meanWithoutPauses(durations: Float64Array): number {
  const short = durations.filter((duration) => duration <= LONGEST_DELAY_MS);
  const usual = short.length > 0 ? short : durations;
  return usual.reduce((sum, duration) => sum + duration, 0) / usual.length;
}

/** The table with a row of `pauseStack` after each sample that a pause follows. */
export function withPauses(
  table: SampleTable,
  { rows, intervalMs }: Pauses,
  timeMetric: MetricIndex,
  pauseStack: StackIndex,
): SampleTable {
  const insert = <T extends NumberArray>(column: T, valueAfter: (row: number) => number): T => {
    const ArrayType = column.constructor as new (length: number) => T;
    const result = new ArrayType(column.length + rows.length);
    let start = 0;
    rows.forEach((row, inserted) => {
      result.set(column.subarray(start, row + 1), start + inserted);
      result[row + inserted + 1] = valueAfter(row);
      start = row + 1;
    });
    result.set(column.subarray(start), start + rows.length);
    return result;
  };
  const split = (durations: Float64Array): Float64Array => {
    const result = insert(durations, (row) => durations[row] - intervalMs);
    rows.forEach((row, inserted) => (result[row + inserted] = intervalMs));
    return result;
  };
  const { time, count, state, entryPoint, code, codeOffset } = table;
  return {
    length: table.length + rows.length,
    stack: insert(table.stack, () => pauseStack),
    time: time && insert(time, (row) => time[row] + intervalMs),
    count: insert(count ?? new Float64Array(table.length).fill(1), () => 0),
    values: table.values.map(
      (column, metric) =>
        column && (metric === timeMetric ? split(column) : insert(column, () => 0)),
    ),
    state: state && insert(state, () => VmState.Idle),
    entryPoint: entryPoint && insert(entryPoint, () => NONE),
    code: code && insert(code, () => NONE),
    codeOffset: codeOffset && insert(codeOffset, () => 0),
  };
}

export function pauseWarning(totalMs: number): string {
  return (
    `No samples were taken for ${(totalMs / 1000).toFixed(1)} s, as when a process is suspended ` +
    `or starved of CPU; that time is shown as ${PAUSE_NAME} and counts as idle.`
  );
}
