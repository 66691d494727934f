import { basename } from 'node:path';
import { addPlaceholder } from '../../../formats/placeholders';
import type { CodeTracker } from '../../../formats/v8-log/code/code-tracker';
import type { Placement } from '../../../formats/v8-log/code/address-map';
import { shortName } from '../../../formats/v8-log/native/native-symbols';
import { TickStacks } from '../../../formats/v8-log/ticks/tick-stacks';
import { FunctionKind, NONE, type FunctionIndex, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { MappedFiles } from './mapped-files';
import type { PerfFrame, PerfSample } from './perf-script';

/** Where a sample was taken, in the model's terms. */
interface Place {
  stack: StackIndex;
  /** The C++ function that JavaScript had called. */
  entryPoint?: FunctionIndex;
  /** The code that holds the running instruction. */
  running?: Placement;
}

export const INTERPRETER_NAME = '(interpreter)';

/** The C++ that V8's garbage collector runs in, on any thread. */
const GARBAGE_COLLECTION =
  /^v8::internal::(Heap::(Collect|Perform)Garbage|Scavenger|(ArrayBuffer)?Sweeper|(Concurrent|Incremental)Marking|\w*Mark\w+Launcher|\w*Evacuat|PointersUpdating)/;
/** The C++ that writes the log and the dump: a cost of recording, and no line's. */
const LOGGING = /^v8::internal::(V8FileLogger|LogFile|\w*PerfJitLogger)::/;
/** What perf gives as the file of code that has none. */
const GENERATED_CODE = /\/perf-\d+\.map$|^\/\/anon/;
/** The kernel's default for `perf_event_max_stack`. */
const DEEPEST_STACK = 127;

/** For a thread that runs no JavaScript, such as V8's compilers and libuv's pool. */
export function placeOfHelper({ frames }: PerfSample, builder: ProfileBuilder): Place {
  return {
    stack: housekeepingStack(frames, builder) ?? addLeaf(builder, nameOf(frames.at(0)), NONE),
  };
}

/** Resolves the samples of one JavaScript thread through that thread's log. */
export class JavaScriptThread {
  private readonly stacks: TickStacks;
  /** The time of the sample in hand, on the log's clock. */
  private now = 0;

  /** `origin` is when the log's clock started, on the samples' clock. */
  constructor(
    private readonly builder: ProfileBuilder,
    private readonly log: CodeTracker,
    private readonly origin: number,
    private readonly files: MappedFiles,
  ) {
    this.stacks = new TickStacks(builder, { find: (address) => this.find(address) });
  }

  ranIn({ frames, time }: PerfSample): boolean {
    this.now = time - this.origin;
    return frames.some(({ address }) => this.find(address)?.code.kind === 'function');
  }

  placeOf({ frames, time }: PerfSample): Place {
    const { builder } = this;
    this.now = time - this.origin;
    const addresses = this.files.addressesOf(frames, (address) => Boolean(this.find(address)));
    const [pc = 0, ...callers] = addresses;
    const running = this.find(pc);
    const housekeeping = running ? undefined : housekeepingStack(frames, builder);
    if (housekeeping !== undefined) {
      return { stack: housekeeping };
    }
    this.stacks.forgetLastTick();
    const stack = this.stacks.stackOf(running, pc, callers);
    if (stack === NONE) {
      return { stack: addPlaceholder(builder, '(program)') };
    }
    if (frames.length === DEEPEST_STACK) {
      builder.warn(
        `The kernel keeps only the innermost ${DEEPEST_STACK} frames of a stack, and some were deeper, so the totals of their outer callers are too low; raise kernel.perf_event_max_stack to keep more.`,
      );
    }
    if (!running && GENERATED_CODE.test(frames[0].file)) {
      return { stack: addLeaf(builder, '(unknown code)', stack) };
    }
    if (!running) {
      const nativeCount = addresses.findIndex((address) => this.find(address));
      const called = entryFrame(frames.slice(0, nativeCount));
      return { stack, entryPoint: addNative(builder, nameOf(called)) };
    }
    switch (running.code.kind) {
      case 'regexp':
        return { stack, entryPoint: addNative(builder, `RegExp: ${running.code.name}`) };
      case 'bytecode-handler':
        // A handler mostly has no frame, which hides the function that it interprets. The innermost
        // function on the stack may only be that one's caller.
        return { stack: addLeaf(builder, INTERPRETER_NAME, stack) };
      default:
        return { stack, running };
    }
  }

  private find(address: number): Placement | undefined {
    return this.log.codes.find(address, this.now);
  }
}

/** For work that V8 does on no line's behalf. */
function housekeepingStack(frames: PerfFrame[], builder: ProfileBuilder): StackIndex | undefined {
  if (frames.some(({ symbol }) => LOGGING.test(symbol))) {
    return addPlaceholder(builder, '(profiler)');
  }
  if (frames.some(({ symbol }) => GARBAGE_COLLECTION.test(symbol))) {
    return addPlaceholder(builder, '(garbage collector)');
  }
  return undefined;
}

/** Of the C++ frames above JavaScript, the outermost. V8's way into Node or an addon is skipped. */
function entryFrame(frames: PerfFrame[]): PerfFrame | undefined {
  const outermost = frames.at(-1);
  const isApiCall = outermost?.symbol.endsWith('Builtin_HandleApiCall');
  const callback = frames.findLast(({ symbol }) => !symbol.startsWith('v8::'));
  return isApiCall && callback ? callback : outermost;
}

function nameOf(frame: PerfFrame | undefined): string {
  return (
    shortName(frame?.symbol ?? '') || `(native code in ${basename(frame?.file ?? '[unknown]')})`
  );
}

function addNative({ functions }: ProfileBuilder, name: string): FunctionIndex {
  return functions.add({ name, kind: FunctionKind.Native });
}

function addLeaf(builder: ProfileBuilder, name: string, parent: StackIndex): StackIndex {
  return builder.stacks.add(builder.frames.add(addNative(builder, name)), parent);
}
