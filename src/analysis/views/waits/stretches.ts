/** Finds the stretches in which a thread's event loop did not turn. */
import { countWhile } from '../../../model/count-while';
import { SHORTEST_BLOCK_MS, type EventLoop } from '../../../model/event-loop';
import { PAUSE_NAME } from '../../../model/pauses';
import { FunctionKind, NONE, type Track } from '../../../model/profile';
import type { ProfileIndex } from '../../indexes/profile-index';
import { waitsUndisturbed } from './idle-time';

/** On the samples' clock. */
export interface Stretch {
  start: number;
  end: number;
}

/** Fewer idle samples in the midst of work are the recorder's own, and no real wait. */
const SHORTEST_REST_IN_INTERVALS = 8;

export class StretchFinder {
  private readonly time: Float64Array;
  private readonly whole: Stretch;

  /** `durations` are the samples' values in time. */
  constructor(
    private readonly index: ProfileIndex,
    private readonly track: Track,
    private readonly durations: Float64Array,
  ) {
    this.time = track.samples.time ?? new Float64Array(0);
    const last = this.time.length - 1;
    this.whole = { start: this.time[0], end: this.time[last] + durations[last] };
  }

  find(loop: EventLoop | undefined): Stretch[] {
    const stretches = loop ? this.fromTurns(loop) : this.fromSamples();
    return stretches.filter((found) => this.sampledMs(found) >= SHORTEST_BLOCK_MS);
  }

  /** The rows of the samples that overlap the stretch, from `first` up to `end`. */
  rowsOf({ start, end }: Stretch): { first: number; end: number } {
    return {
      first: Math.max(0, countWhile(this.time, (at) => at <= start) - 1),
      end: countWhile(this.time, (at) => at < end),
    };
  }

  private fromTurns({ longTurns, lastTurn }: EventLoop): Stretch[] {
    const { whole, durations } = this;
    const isIdle = (row: number): boolean => this.isOutside(row, FunctionKind.Idle);
    // Where a wait for events is one long sample, many short ones are a wait as in `Atomics.wait`.
    const isWaitForEvents = waitsUndisturbed(this.index.profile, this.track)
      ? (row: number): boolean => isIdle(row) && durations[row] >= this.shortestRestMs
      : isIdle;
    const turns = longTurns.flatMap(({ start, end }) => {
      const turn = { start: Math.max(start, whole.start), end: Math.min(end, whole.end) };
      // A turn waits for events once at most.
      const rests = this.restsIn(turn, isWaitForEvents).sort((a, b) => lengthOf(b) - lengthOf(a));
      return without(turn, rests.slice(0, 1));
    });
    const last = { start: Math.max(lastTurn, whole.start), end: whole.end };
    return [...turns, ...without(last, this.restsIn(last, isIdle))];
  }

  private get shortestRestMs(): number {
    const { intervalMicroseconds = 1000 } = this.index.profile.run;
    return (SHORTEST_REST_IN_INTERVALS * intervalMicroseconds) / 1000;
  }

  /** The runs of idle samples. A pause of the sampler goes on with a run, and starts none. */
  private restsIn(stretch: Stretch, isIdle: (row: number) => boolean): Stretch[] {
    const { time, durations } = this;
    const { first, end } = this.rowsOf(stretch);
    const rests: Stretch[] = [];
    let rest: Stretch | undefined;
    for (let row = first; row < end; row++) {
      if (this.isPause(row) ? !rest : !isIdle(row)) {
        rest = undefined;
        continue;
      }
      if (!rest) {
        rest = { start: Math.max(time[row], stretch.start), end: 0 };
        rests.push(rest);
      }
      rest.end = Math.min(time[row] + durations[row], stretch.end);
    }
    const shortestMs = Math.min(this.shortestRestMs, SHORTEST_BLOCK_MS / 2);
    return rests.filter((found) => lengthOf(found) >= shortestMs);
  }

  /** A pause of the sampler makes no block: the whole process may have been suspended. */
  private sampledMs(stretch: Stretch): number {
    const { first, end } = this.rowsOf(stretch);
    let pausedMs = 0;
    for (let row = first; row < end; row++) {
      pausedMs += this.isPause(row) ? this.durations[row] : 0;
    }
    return lengthOf(stretch) - pausedMs;
  }

  /** Samples show a return only where one has no JavaScript, or another outermost function. */
  private fromSamples(): Stretch[] {
    const { time, track } = this;
    const outermost = this.outermostFunctions();
    const stretches: Stretch[] = [];
    let start = time[0];
    let current = NONE;
    for (let row = 0; row < time.length; row++) {
      const func = outermost[track.samples.stack[row]];
      const isShortPause = this.isPause(row) && this.durations[row] < SHORTEST_BLOCK_MS;
      if (func === current || isShortPause || this.isOutside(row, FunctionKind.GarbageCollector)) {
        continue;
      }
      if (this.runsCode(current) && time[row] - start >= SHORTEST_BLOCK_MS) {
        stretches.push({ start, end: time[row] });
      }
      start = time[row];
      current = func;
    }
    return this.runsCode(current) ? [...stretches, { start, end: this.whole.end }] : stretches;
  }

  private outermostFunctions(): Int32Array {
    const { parent } = this.index.profile.stacks;
    const outermost = this.index.byFunction.ofStack.slice();
    parent.forEach((caller, stack) => {
      if (caller !== NONE) {
        outermost[stack] = outermost[caller];
      }
    });
    return outermost;
  }

  private runsCode(func: number): boolean {
    const kind: FunctionKind = this.index.profile.functions.kind[func];
    return func !== NONE && kind !== FunctionKind.Idle && kind !== FunctionKind.Program;
  }

  /** Whether the sample is of that kind, with no JavaScript under it. */
  private isOutside(row: number, kind: FunctionKind): boolean {
    const stack = this.track.samples.stack[row];
    return this.index.kindOf(stack) === kind && this.index.profile.stacks.parent[stack] === NONE;
  }

  private isPause(row: number): boolean {
    const func = this.index.functionOf(this.track.samples.stack[row]);
    return this.index.profile.functions.name[func] === PAUSE_NAME;
  }
}

export function lengthOf({ start, end }: Stretch): number {
  return end - start;
}

/** What is left of a stretch. `rests` lie in it, apart and in order. */
function without({ start, end }: Stretch, rests: Stretch[]): Stretch[] {
  const starts = [start, ...rests.map((rest) => rest.end)];
  return starts.map((from, part) => ({ start: from, end: rests.at(part)?.start ?? end }));
}
