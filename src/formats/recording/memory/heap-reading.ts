import { MODULE_LOADER } from '../../../model/categories';
import {
  NONE,
  UNKNOWN_POSITION,
  type FunctionIndex,
  type StackIndex,
} from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { addPlaceholder } from '../../placeholders';
import { addFunction, type CallFrame, type ScriptLookup } from '../../v8/call-frame';
import type { HeapEntry } from '../journal';
import type { PackedHeap } from './packed-heap';

export interface Amount {
  bytes: number;
  samples: number;
}

export interface HeapAmount extends Amount {
  /** Of `bytes` and `samples`, those of large objects: see `StackAmount`. */
  large: Amount;
}

/** A reading in the profile's own terms. */
export interface HeapReading {
  /** When the reading before was taken, and when this one was. */
  since: number;
  time: number;
  intervalBytes: number;
  /** By stack of physical functions, whose frames have no line. */
  amounts: Map<StackIndex, HeapAmount>;
}

/** The time for what happened somewhere between a reading and the one before. */
export function middleOf({ since, time }: HeapReading): number {
  return (since + time) / 2;
}

export function toReading(
  { since, time, intervalBytes, heap }: HeapEntry,
  builder: ProfileBuilder,
  scriptOf: ScriptLookup,
): HeapReading {
  const added = withTopLevels(heap).map((callFrame) => addFunction(callFrame, builder, scriptOf));
  const functions = withLostPositions(added, builder);
  const stacks: StackIndex[] = [];
  for (const [parent, callFrame] of heap.stacks) {
    const isDropped = parent === NONE && isNameless(functions[callFrame], builder);
    stacks.push(
      isDropped
        ? NONE
        : builder.stacks.add(builder.frames.add(functions[callFrame]), stacks[parent] ?? NONE),
    );
  }
  const amounts = new Map<StackIndex, HeapAmount>();
  for (const [row, bytes, samples, largeBytes, largeSamples] of heap.amounts) {
    const known = stacks[row] ?? NONE;
    const stack = known === NONE ? addPlaceholder(builder, '(program)') : known;
    const amount = amounts.get(stack) ?? { bytes: 0, samples: 0, large: { bytes: 0, samples: 0 } };
    amounts.set(stack, amount);
    amount.bytes += bytes;
    amount.samples += samples;
    amount.large.bytes += largeBytes;
    amount.large.samples += largeSamples;
  }
  return { since, time, intervalBytes, amounts };
}

/** A function without a name or a position that Node's loader called is the top level of a module. */
function withTopLevels({ callFrames, stacks }: PackedHeap): CallFrame[] {
  const mended = callFrames.slice();
  for (const [parent, row] of stacks) {
    const { functionName, lineNumber } = callFrames[row];
    const isLoaded = parent !== NONE && MODULE_LOADER.test(callFrames[stacks[parent][1]].url);
    if (functionName === '' && lineNumber < 0 && isLoaded) {
      mended[row] = { ...callFrames[row], lineNumber: 0, columnNumber: 0 };
    }
  }
  return mended;
}

/**
 * V8 looks positions up only at a reading. By then a script may be garbage, as a module is that has
 * ended, and its functions have only their names. An earlier reading or a tick may know the rest.
 */
function withLostPositions(
  found: FunctionIndex[],
  { functions, scripts }: ProfileBuilder,
): FunctionIndex[] {
  const { name, script, line } = functions;
  const hasPosition = (func: FunctionIndex): boolean => line.get(func) !== UNKNOWN_POSITION;
  if (found.every(hasPosition)) {
    return found;
  }
  const keyOf = (func: FunctionIndex): string => `${script.get(func)}:${name[func]}`;
  // An anonymous function could be any, except in Node's starting script, which is one function.
  const startsProgram = (func: FunctionIndex): boolean =>
    scripts[script.get(func)].url.startsWith('node:internal/main/');
  // `null` marks a name that several functions have.
  const byName = new Map<string, FunctionIndex | null>();
  for (const func of name.keys()) {
    if (hasPosition(func) && (name[func] !== '' || startsProgram(func))) {
      byName.set(keyOf(func), byName.has(keyOf(func)) ? null : func);
    }
  }
  return found.map((func) => (hasPosition(func) ? func : (byName.get(keyOf(func)) ?? func)));
}

/** Node's script that starts the program is soon garbage, and would pass for the user's `eval`. */
function isNameless(func: FunctionIndex, { functions, scripts }: ProfileBuilder): boolean {
  const hasPlace = functions.line.get(func) !== UNKNOWN_POSITION;
  return !hasPlace && !functions.name[func] && !scripts[functions.script.get(func)].url;
}
