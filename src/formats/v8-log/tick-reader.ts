import { FunctionKind, NONE, VmState, type StackIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { SampleList } from '../../model/sample-list';
import { addPlaceholder, type Placeholder } from '../placeholders';
import type { CodeLog } from './code-log';
import { COPIED_BUILTIN } from './code-map';
import { EntryPoints } from './entry-points';
import type { LogRecord } from './log-record';
import { libraryAt, type NativeSymbols } from './native-symbols';
import { TickStacks } from './tick-stacks';
import { LOGGING, type TickState } from './v8-versions';

interface Tick {
  /** 0 if V8 could not walk the stack. */
  pc: number;
  time: number;
  state: TickState;
  /** The embedder's C++ function that was running, or 0. */
  callback: number;
  /** Return addresses, innermost first. */
  callers: number[];
}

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
}

/** Turns one thread's `tick` records into samples. */
export class TickReader {
  readonly samples = new SampleList();
  readonly stacks: TickStacks;
  readonly entryPoints: EntryPoints;
  /** How many samples were in a bytecode handler. */
  interpretedCount = 0;
  private readonly placeholders = new Map<Placeholder, StackIndex>();
  /** When the last tick was, unless it was idle. */
  private busyAt: number | undefined;
  private hasIdleTicks = false;

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly log: CodeLog,
    private readonly clock: TickClock,
    symbols: NativeSymbols,
  ) {
    this.stacks = new TickStacks(builder, log.codes);
    this.entryPoints = new EntryPoints(builder, this.samples, log.libraries, symbols);
  }

  read(record: LogRecord): void {
    const tick = this.parse(record);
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

  private parse(record: LogRecord): Tick {
    const pc = record.address();
    const time = this.clock.origin + record.integer() / 1000;
    const isInCallback = record.integer() === 1;
    const callbackOrTopOfStack = record.address();
    const state = this.log.dialect.states[record.integer()] ?? VmState.Other;
    record.skipIf('overflow');
    const callers: number[] = [];
    while (record.hasMore) {
      callers.push(record.address());
    }
    return { pc, time, state, callback: isInCallback ? callbackOrTopOfStack : 0, callers };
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
   * its end. It is dated when it was due, or the busy tick before it would last the whole wait.
   */
  private addWait(name: Placeholder, time: number): void {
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
    } else {
      this.addRunning(tick, state);
    }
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
    return libraryAt(this.log.libraries, address) !== undefined;
  }

  private add(stack: StackIndex, time: number, state: VmState): number {
    const row = this.samples.add(stack, time);
    this.samples.state.set(row, state);
    return row;
  }

  private placeholder(name: Placeholder): StackIndex {
    let stack = this.placeholders.get(name);
    if (stack === undefined) {
      stack = addPlaceholder(this.builder, name);
      this.placeholders.set(name, stack);
    }
    return stack;
  }
}
