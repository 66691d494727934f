import {
  FunctionKind,
  LineGap,
  NONE,
  type FrameIndex,
  type StackIndex,
} from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { CallSites, type CallSite } from './call-sites';
import type { AddressMap, Placement } from '../code/address-map';
import type { FunctionCode } from '../code/compiled-code';

/** The state after one step of the walk over a tick's return addresses, outermost first. */
interface Step {
  address: number;
  stack: StackIndex;
  /** The innermost JavaScript call so far. */
  lastCall: CallSite | undefined;
  /** The call that this address returns from: `lastCall`, or one that a builtin made for it. */
  call: CallSite | undefined;
  /** In place of `stack` if what was called is V8's own code, which a side path may have called. */
  outOfLineStack?: StackIndex;
}

const OUTSIDE: Step = { address: 0, stack: NONE, lastCall: undefined, call: undefined };

/**
 * Turns the addresses of a tick into a stack of JavaScript frames. V8's own code gets no frame,
 * so that its time stays with the line that needed it.
 */
export class TickStacks {
  private readonly callSites = new CallSites();
  /** The last tick's walk. The next tick mostly has the same outer frames. */
  private readonly steps: Step[] = [];

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly codes: Pick<AddressMap, 'find'>,
  ) {}

  /** Call it when the same address may have come to mean other code. */
  forgetLastTick(): void {
    this.steps.length = 0;
  }

  /** `callers` are return addresses, innermost first. Gives `NONE` if none is in JavaScript. */
  stackOf(running: Placement | undefined, pc: number, callers: number[]): StackIndex {
    const caller = this.walk(callers);
    if (running?.code.kind === 'function') {
      caller.call?.addCallee(running.code);
      return this.push(running.code.framesRunningAt(pc - running.start), caller.stack);
    }
    if (running?.code.kind === 'builtin' && caller.call?.callsJavaScript) {
      return this.push([this.skippedFrame(caller.call.usualCallee)], caller.stack);
    }
    return caller.outOfLineStack ?? caller.stack;
  }

  /**
   * The frame of a function that V8's stack walk missed. Many builtins, above all inline caches,
   * run without a frame of their own, and the walk then skips their caller: `a → b → builtin` is
   * logged as `a → builtin`. This shows when that call in `a` is known to call JavaScript. The time
   * then goes to its usual callee, `b`, on no line.
   */
  private skippedFrame(callee: FunctionCode | undefined): FrameIndex {
    const { functions, frames } = this.builder;
    return (
      callee?.frameWithoutLine(LineGap.FramelessBuiltin) ??
      frames.add(functions.add({ name: '(unknown callee)', kind: FunctionKind.Program }))
    );
  }

  private walk(callers: number[]): Step {
    const { steps } = this;
    const outermost = callers.length - 1;
    let depth = 0;
    while (depth < steps.length && steps[depth].address === callers[outermost - depth]) {
      depth++;
    }
    steps.length = depth;
    let step = steps.at(-1) ?? OUTSIDE;
    for (; depth <= outermost; depth++) {
      step = this.stepInto(step, callers[outermost - depth]);
      steps.push(step);
    }
    return step;
  }

  private stepInto(outer: Step, address: number): Step {
    const found = findCall(this.codes, address);
    const { stack, lastCall } = outer;
    if (!found) {
      return { address, stack, lastCall, call: lastCall?.through(address) };
    }
    const { code, offset } = found;
    outer.call?.addCallee(code);
    const call = this.callSites.at(code, offset);
    return {
      address,
      stack: this.push(code.framesAt(offset), stack),
      lastCall: call,
      call,
      outOfLineStack: code.mayBeOutOfLine(offset)
        ? this.push(code.outOfLineFrames, stack)
        : undefined,
    };
  }

  private push(frames: readonly FrameIndex[], parent: StackIndex): StackIndex {
    let stack = parent;
    for (const frame of frames) {
      stack = this.builder.stacks.add(frame, stack);
    }
    return stack;
  }
}

export interface Call {
  code: FunctionCode;
  offset: number;
}

/** The call that a return address belongs to, if a JavaScript function made it. */
export function findCall(codes: Pick<AddressMap, 'find'>, address: number): Call | undefined {
  const placement = codes.find(address) ?? findBytecodeAfter(codes, address);
  if (placement?.code.kind !== 'function') {
    return undefined;
  }
  const { code, start } = placement;
  // An interpreted frame gives the bytecode that is running, not the one after it.
  return { code, offset: code.isBytecode ? address - start : address - start - 1 };
}

/** An interpreted function that is checking the stack on entry is one byte before its code. */
function findBytecodeAfter(
  codes: Pick<AddressMap, 'find'>,
  address: number,
): Placement | undefined {
  const next = codes.find(address + 1);
  return next?.code.kind === 'function' && next.code.isBytecode ? next : undefined;
}
