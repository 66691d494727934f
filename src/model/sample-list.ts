import { Column, type NumberArray } from './column';
import { meanWithoutPauses } from './pauses';
import { NONE, VmState, type MetricIndex, type SampleTable, type StackIndex } from './profile';
import type { WaitList } from './waits';

/**
 * The samples of one thread or region while they are being read, in any order.
 * `add` returns a row; set the columns that the format has, and leave the others alone.
 */
export class SampleList {
  readonly stack = new Column(Int32Array);
  readonly time = new Column(Float64Array);
  readonly count = new Column(Float64Array, 1);
  readonly state = new Column(Uint8Array, VmState.Other);
  readonly entryPoint = new Column(Int32Array, NONE);
  readonly code = new Column(Int32Array, NONE);
  readonly codeOffset = new Column(Int32Array);
  waits: WaitList | undefined;
  /** When sampling began and ended, if the format says. */
  startTime: number | undefined;
  endTime: number | undefined;
  /** Set for a sampler that rests whenever no JavaScript runs. */
  skipsWaits = false;
  /**
   * The longest sample that `toTable` last found. If it is short, no search for pauses is needed.
   */
  longestMs = 0;
  private readonly values = new Map<MetricIndex, Column<Float64Array>>();

  /**
   * A timer's samples each stand for the time until the next, whatever other values they have.
   * Samples of events, such as page faults or allocations, weigh only what their values say.
   */
  constructor(readonly takenBy: 'timer' | 'events' = 'timer') {}

  get length(): number {
    return this.stack.length;
  }

  get isWeighedByTime(): boolean {
    return this.takenBy === 'timer' && this.time.length > 0;
  }

  get isWeighed(): boolean {
    return this.isWeighedByTime || this.values.size > 0;
  }

  metrics(timeMetric: MetricIndex): MetricIndex[] {
    return [...(this.isWeighedByTime ? [timeMetric] : []), ...this.values.keys()];
  }

  add(stack: StackIndex, time?: number): number {
    const row = this.stack.push(stack);
    if (time !== undefined) {
      this.time.set(row, time);
    }
    return row;
  }

  valuesOf(metric: MetricIndex): Column<Float64Array> {
    const column = this.values.get(metric) ?? new Column(Float64Array);
    this.values.set(metric, column);
    return column;
  }

  /** The table has a column for each of `metrics`, in that order. */
  toTable(metrics: MetricIndex[], timeMetric: MetricIndex): SampleTable {
    const order = timeOrder(this.time.toArray());
    const sorted = <T extends NumberArray>(column: Column<T>): T =>
      reorder(column.toArray(this.length), order);
    const sortedIfUsed = <T extends NumberArray>(column?: Column<T>): T | null =>
      column?.length ? sorted(column) : null;

    const time = sortedIfUsed(this.time);
    const values = metrics.map((metric) => sortedIfUsed(this.values.get(metric)));
    if (time && this.isWeighedByTime) {
      const { each, longest } = durations(time, this.endTime);
      values[metrics.indexOf(timeMetric)] = each;
      this.longestMs = longest;
    }
    return {
      length: this.length,
      stack: sorted(this.stack),
      time,
      count: sortedIfUsed(this.count),
      values,
      state: sortedIfUsed(this.state),
      entryPoint: sortedIfUsed(this.entryPoint),
      code: sortedIfUsed(this.code),
      codeOffset: sortedIfUsed(this.codeOffset),
      ...(this.waits && { waits: this.waits.toColumns(sorted) }),
    };
  }
}

/**
 * The one weighting rule: a sample lasts until the next, and the last until sampling ended.
 * If that end is unknown, the last gets the mean. `pauses.ts` then takes out the sampler's pauses.
 */
function durations(
  time: Float64Array,
  endTime: number | undefined,
): { each: Float64Array; longest: number } {
  const last = time.length - 1;
  const result = new Float64Array(time.length);
  let longest = 0;
  for (let row = 0; row < last; row++) {
    const duration = time[row + 1] - time[row];
    result[row] = duration;
    if (duration > longest) {
      longest = duration;
    }
  }
  if (endTime !== undefined && endTime >= time[last]) {
    result[last] = endTime - time[last];
  } else if (last > 0) {
    result[last] = meanWithoutPauses(result.subarray(0, last));
  }
  return { each: result, longest: Math.max(longest, result[last]) };
}

/**
 * The rows in order of time, or `null` if they are in order already. V8 delivers a few samples
 * slightly late, which insertion mends in linear time; real disorder gets a real sort.
 */
function timeOrder(time: Float64Array): Int32Array | null {
  if (isAscending(time)) {
    return null;
  }
  const order = new Int32Array(time.length);
  for (let index = 0; index < order.length; index++) {
    order[index] = index;
  }
  let movesLeft = 8 * time.length;
  for (let row = 1; row < time.length; row++) {
    let place = row;
    for (; place > 0 && time[order[place - 1]] > time[row]; place--) {
      order[place] = order[place - 1];
    }
    order[place] = row;
    movesLeft -= row - place;
    if (movesLeft < 0) {
      return order.sort((a, b) => time[a] - time[b] || a - b);
    }
  }
  return order;
}

function isAscending(time: Float64Array): boolean {
  for (let row = 1; row < time.length; row++) {
    if (time[row - 1] > time[row]) {
      return false;
    }
  }
  return true;
}

function reorder<T extends NumberArray>(values: T, order: Int32Array | null): T {
  if (!order) {
    return values;
  }
  const result = values.slice() as T;
  for (let row = 0; row < order.length; row++) {
    result[row] = values[order[row]];
  }
  return result;
}
