import { FunctionKind, NONE, VmState, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { SampleList } from '../../../model/sample-list';
import { addPlaceholder, type PlaceholderKind } from '../../placeholders';
import type { CodeTracker } from '../code/code-tracker';
import { COPIED_BUILTIN } from '../code/address-map';
import { EntryPoints } from '../native/entry-points';
import type { LogRecord } from '../records/log-record';
import type { NativeSymbols } from '../native/native-symbols';
import { parseTick, type Tick } from './tick';
import { TickStacks } from './tick-stacks';
import { LOGGING } from '../v8-versions';
import type { WindowsPace } from './windows-pace';

/** V8 keeps this many of a stack's innermost addresses. */
const DEEPEST_STACK = 255;
/** In a log without idle ticks, a pause of more intervals than this was a wait. */
const LONGEST_BUSY_PAUSE = 3;
/** More than a busy machine delays a tick by. */
const LONGEST_DELAY_MS = 250;

export interface TickClock {
  /** Added to the log's times, which count from the thread's start. */
  origin: number;
  interval: number;
  /** On Windows, what keeps `interval` true. */
  pace?: WindowsPace;
  /** Ticks from this time on are left out. */
  end: number;
}

/** Turns one thread's `tick` records into samples. */
export class TickReader {
  readonly samples = new SampleList();
  readonly stacks: TickStacks;
  readonly entryPoints: EntryPoints;
  /** How many samples were in a bytecode handler. */
  interpretedCount = 0;
  /** When the thread started CPU profiles of its own, on the log's clock. */
  readonly silences: number[] = [];
  private readonly placeholders = new Map<PlaceholderKind, StackIndex>();
  /** When the thread was last seen at work, unless it has been idle since. */
  private busyAt: number | undefined;
  private hasIdleTicks = false;

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly log: CodeTracker,
    private readonly clock: TickClock,
    symbols: NativeSymbols,
  ) {
    // The mark counts as work, as a program can begin to wait before its first tick.
    this.busyAt = log.mark && clock.origin + log.mark.logTime;
    this.stacks = new TickStacks(builder, log.codes);
    this.entryPoints = new EntryPoints(builder, this.samples, log.libraries, symbols);
  }

  read(record: LogRecord): void {
    const tick = parseTick(record, this.log.dialect, this.clock.origin);
    if (tick.time >= this.clock.end) {
      return;
    }
    const { pace } = this.clock;
    if (pace) {
      pace.noteTick(tick.time);
      this.clock.interval = pace.interval;
    }
    if (tick.state === VmState.Idle) {
      this.hasIdleTicks = true;
      this.addWait('(idle)', tick.time);
    } else {
      this.accountForPause(tick.time);
      this.addBusy(tick);
      this.busyAt = tick.time;
    }
    this.samples.endTime = Math.max(this.samples.endTime ?? 0, tick.time + this.clock.interval);
  }

  /** A thread that is killed while it waits never logs the tick that ends the wait. */
  waitUntil(time: number): void {
    if (time - (this.samples.endTime ?? time) > LONGEST_DELAY_MS) {
      this.addWait('(idle)', time);
      this.samples.endTime = time;
    }
  }

  /** The busy tick before a long pause must not be charged with it. */
  private accountForPause(time: number): void {
    const pause = time - (this.busyAt ?? time);
    const isLong = pause > LONGEST_BUSY_PAUSE * this.clock.interval;
    if (isLong && this.log.dialect.omitsIdleTicks && !this.hasIdleTicks && !this.log.mark) {
      this.addWait('(idle)', time);
    } else if (isLong && pause > LONGEST_DELAY_MS) {
      this.addWait('(not sampled)', time);
      this.builder.warn(
        'V8 took no samples for a while, and that time counts as idle: the program was suspended, ' +
          'starved of CPU, or running a CPU profile of its own, which pauses the log.',
      );
    }
  }

  /**
   * Node blocks the profiler's signal while its main thread waits, so a wait's only tick comes at
   * its end. The idle sample is dated one interval after the last busy tick instead. Otherwise that
   * busy sample, which lasts until the next, would be charged with the whole wait.
   */
  private addWait(name: PlaceholderKind, time: number): void {
    const due = (this.busyAt ?? Infinity) + this.clock.interval;
    this.add(this.placeholder(name), Math.min(time, due), VmState.Idle);
    this.busyAt = undefined;
  }

  private addBusy(tick: Tick): void {
    const { pc, time, state } = tick;
    if (state === LOGGING) {
      this.add(this.placeholder('(profiler)'), time, VmState.Other);
    } else if (state === VmState.GarbageCollection) {
      this.add(this.placeholder('(garbage collector)'), time, state);
    } else if (pc === 0) {
      this.add(this.placeholder('(unknown)'), time, state);
    } else if (this.hasLostTrackOf(tick)) {
      this.add(this.placeholder('(unknown)'), time, state);
      this.builder.warn(
        'A worker ran a CPU profile of its own, during which V8 logs neither samples nor code, ' +
          'so its later time in code from before the end of that profile is (unknown); ' +
          'the inspector collector records such a worker whole.',
      );
    } else {
      this.addRunning(tick, state);
    }
  }

  /**
   * Whether the tick is in code whose identity is unknown. V8 logs no code while the thread runs a
   * CPU profile of its own, so anything placed before that may have moved or been replaced since.
   * Only code in a library, such as a builtin, is safe.
   */
  private hasLostTrackOf({ pc, callers }: Tick): boolean {
    const silentSince = this.silences.at(-1);
    if (silentSince === undefined) {
      return false;
    }
    return [pc, ...callers].some((address) => {
      const placement = this.log.codes.find(address);
      return !this.isInLibrary(address) && (!placement || placement.since <= silentSince);
    });
  }

  private addRunning({ pc, time, callback, callers }: Tick, state: VmState): void {
    const isInCpp = callback !== 0 || this.isInLibrary(pc);
    const running = this.log.codes.find(pc) ?? (isInCpp ? undefined : COPIED_BUILTIN);
    const stack = this.stacks.stackOf(running, pc, callers);
    if (stack === NONE) {
      this.add(this.placeholder('(program)'), time, state);
      return;
    }
    if (callers.length >= DEEPEST_STACK) {
      this.builder.warn(
        `V8 logs only the innermost ${DEEPEST_STACK} frames of a stack, and some were deeper, ` +
          'so the total time of their outer callers is too low.',
      );
    }
    const row = this.add(stack, time, state);
    if (running?.code.kind === 'bytecode-handler') {
      this.interpretedCount++;
    } else if (running?.code.kind === 'regexp') {
      const facts = { name: `RegExp: ${running.code.name}`, kind: FunctionKind.Native };
      this.samples.entryPoint.set(row, this.builder.functions.add(facts));
    } else if (!running) {
      // Where JavaScript has called V8's runtime, the first address is the function it called.
      const called = callback || (this.isNative(callers[0]) ? callers[0] : 0);
      if (called) {
        this.entryPoints.add(row, called);
      }
    }
  }

  /** V8's builtins lie inside the library too, but the log lists them as code. */
  private isNative(address: number): boolean {
    return this.isInLibrary(address) && !this.log.codes.find(address);
  }

  private isInLibrary(address: number): boolean {
    return this.log.libraries.at(address) !== undefined;
  }

  private add(stack: StackIndex, time: number, state: VmState): number {
    const row = this.samples.add(stack, time);
    this.samples.state.set(row, state);
    return row;
  }

  private placeholder(name: PlaceholderKind): StackIndex {
    let stack = this.placeholders.get(name);
    if (stack === undefined) {
      stack = addPlaceholder(this.builder, name);
      this.placeholders.set(name, stack);
    }
    return stack;
  }
}
