import type { CallFrame } from '../../v8/call-frame';

/**
 * One reading of V8's sampling heap profiler. Its stacks are of **physical functions**: they have
 * no lines, and a function that was inlined is part of its caller.
 */
export interface PackedHeap {
  callFrames: CallFrame[];
  /** A parent comes before its children, and is -1 for an outermost function. */
  stacks: [parent: number, callFrame: number][];
  /** A stack can have several. That of stack -1 was allocated while no JavaScript ran. */
  amounts: StackAmount[];
}

/**
 * An object that is larger than the sampler's interval is sampled only once, however large it is.
 * `largeBytes` is the part of `bytes` that such objects have beyond one interval each.
 */
export type StackAmount = [
  stack: number,
  bytes: number,
  samples: number,
  largeBytes: number,
  largeSamples: number,
];
