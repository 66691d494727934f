import { LineGap, NONE, VmState } from '../../../model/profile';
import type { FrameIndex, FunctionIndex, ScriptIndex, StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { CodeTracker } from '../code/code-tracker';
import type { FunctionCode } from '../code/compiled-code';
import { functionAround, functionAt, type NativeSymbols } from '../native/native-symbols';
import type { Tick } from '../ticks/tick';
import { findCall, type Call } from '../ticks/tick-stacks';
import { LOGGING } from '../v8-versions';
import { isSamplerAtWork, sightUnder, SightWeights, type Sight } from './sampler-signs';
import { SeenPlaces } from './seen-places';
import { directCallOfTurboFan, isPinnedToLine } from './unpositioned';

/** Where one physical function was. */
export interface Place {
  func: FunctionIndex;
  /** Its own frame, and those of the functions that were inlined there. */
  frames: readonly FrameIndex[];
  /** The same for two places that differ only in their columns or compilers. */
  lines: string;
}

/** A tick that fell in the heap sampler, and so is a sample of the allocations. */
export interface SamplerTick {
  time: number;
  sight: Sight;
  /** Outermost first. */
  places: Place[];
  /** The stack of all their frames. */
  stack: StackIndex;
  /** The stack of their functions alone, as the heap sampler knows it. */
  physical: StackIndex;
}

/** A tick in C++, whose addresses are yet to be named. */
interface NativeTick {
  time: number;
  pc: number;
  entryPoint: number;
  places: Place[];
  /** The innermost call, if it has no position in case it is an allocation. */
  doubtful: Call | undefined;
}

/** Names the calls of one function by another. A callee of `NONE` names the function's allocations. */
export function callKey(caller: FunctionIndex, callee: FunctionIndex): string {
  return `${caller}>${callee}`;
}

/** Reads a thread's ticks for what they say of its allocations. None of them becomes time. */
export class SamplerTicks {
  readonly all: SamplerTick[] = [];
  readonly seen = new SeenPlaces();
  /** False once the symbols of V8 have proved to be missing. */
  givesLines = true;
  private readonly weights = new SightWeights();
  private readonly places = new WeakMap<readonly FrameIndex[], Place>();
  private readonly pinned = new WeakMap<readonly FrameIndex[], boolean>();
  private readonly names = new Map<number, string>();
  /** Ticks of the same stack share one list. */
  private readonly placesOfStack = new Map<string, Place[]>();
  private unnamed: NativeTick[] = [];

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly symbols: NativeSymbols,
    private log: CodeTracker | undefined,
  ) {}

  scriptWithId(scriptId: string): ScriptIndex | undefined {
    return this.log?.scriptWithId(Number(scriptId))?.index;
  }

  weightOf({ sight }: SamplerTick): number {
    return this.weights.weightOf(sight);
  }

  onTick({ pc, time, state, callback, callers }: Tick): void {
    const { log } = this;
    if (!log || state === LOGGING || state === VmState.GarbageCollection || pc === 0) {
      return;
    }
    const places = callers.toReversed().flatMap((address) => {
      const call = findCall(log.codes, address);
      return call ? this.placeAt(call.code, call.offset) : [];
    });
    const running = log.codes.find(pc);
    const last = running?.code.kind === 'function' ? running.code.func.index : NONE;
    places.forEach((place, depth) => {
      const callee = places.at(depth + 1)?.func ?? last;
      if (callee !== NONE) {
        this.seen.add(callKey(place.func, callee), place);
      }
    });
    if (!running && places.length > 0) {
      const doubtful = log.dialect.positionsAllocations
        ? undefined
        : directCallOfTurboFan(log, callers);
      this.unnamed.push({ time, pc, entryPoint: callback || callers[0], places, doubtful });
    }
  }

  /** Picks out the sampler's ticks among those read so far. */
  async settle(): Promise<void> {
    for (const { time, pc, entryPoint, places, doubtful } of this.unnamed.splice(0)) {
      const sight = sightUnder(
        this.names.get(entryPoint) ?? (await this.name(entryPoint, functionAt)),
      );
      const running = this.names.get(pc) ?? (await this.name(pc, functionAround));
      if (sight === 'whole') {
        this.weights.learn(running);
      }
      if (sight && isSamplerAtWork(running, sight)) {
        const isUnplaced = sight === 'whole' && doubtful && !this.isPinned(doubtful);
        this.add(
          time,
          sight,
          isUnplaced ? places.with(-1, this.placeWithoutLine(doubtful)) : places,
        );
      }
    }
  }

  /** For a log that has ended. What it said of its code takes much memory. */
  release(): void {
    this.log = undefined;
    this.names.clear();
  }

  private add(time: number, sight: Sight, walked: Place[]): void {
    const { stacks, frames } = this.builder;
    const toStack = (list: FrameIndex[]): StackIndex =>
      list.reduce((parent, frame) => stacks.add(frame, parent), NONE);
    const stack = toStack(walked.flatMap((place) => place.frames));
    const physical = toStack(walked.map(({ func }) => frames.add(func)));
    const key = `${stack} ${physical}`;
    const places = this.placesOfStack.get(key) ?? walked;
    this.placesOfStack.set(key, places);
    const innermost = places[places.length - 1];
    this.seen.add(callKey(innermost.func, NONE), innermost);
    this.all.push({ time, sight, places, stack, physical });
  }

  private isPinned({ code, offset }: Call): boolean {
    const frames = code.framesAt(offset);
    const isPinned = this.pinned.get(frames) ?? isPinnedToLine(code, offset, this.builder);
    this.pinned.set(frames, isPinned);
    return isPinned;
  }

  private placeWithoutLine({ code }: Call): Place {
    const func = code.func.index;
    return { func, frames: [code.frameWithoutLine(LineGap.OptimisedAllocation)], lines: `${func}` };
  }

  private placeAt(code: FunctionCode, offset: number): Place {
    const frames = code.framesAt(offset);
    let place = this.places.get(frames);
    if (!place) {
      const table = this.builder.frames;
      const lines = frames.map((frame) => `${table.function.get(frame)}:${table.line.get(frame)}`);
      place = { func: code.func.index, frames, lines: lines.join(' ') };
      this.places.set(frames, place);
    }
    return place;
  }

  /** Empty for an address outside V8. */
  private async name(address: number, find: typeof functionAt): Promise<string> {
    const library = this.log?.libraries.at(address);
    const table =
      library &&
      this.log?.libraries.mayHoldV8(library) &&
      (await this.symbols.tableOf(library.path));
    if (typeof table === 'string') {
      this.givesLines = false;
      this.builder.warn(
        `Allocations are shown by function, because their lines take the symbols of ${library?.path}, which could not be read; install \`nm\` (binutils, or xcode-select --install on macOS), and use an unstripped Node.`,
      );
    }
    const name = library && typeof table === 'object' && find(table, library, address);
    this.names.set(address, name || '');
    return name || '';
  }
}
