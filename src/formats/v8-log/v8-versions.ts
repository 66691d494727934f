import { Tier, VmState } from '../../model/profile';

/** V8's state while it writes the log. It is the profiler's cost, not the program's. */
export const LOGGING = 'logging';
export type TickState = VmState | typeof LOGGING;

/**
 * With this flag, V8 keeps a second copy of its builtins. Node 20's stack walk looks for the
 * interpreter's bytecode handlers in the copy, but it is the originals that run. So it misses the
 * function being interpreted, and the tick goes to that function's caller.
 */
export const SHORT_BUILTIN_CALLS = 'short-builtin-calls';

/** Everything about the log that differs between versions of V8. */
export interface V8Dialect {
  /** The first V8 that is known to behave so. */
  since: [major: number, minor: number];
  /** By the number in a tick: `StateTag` in V8's `v8-unwinder.h`. */
  states: TickState[];
  /** By the symbol in a code object's mark, such as the `*` of `o*'`. */
  tiers: Record<string, Tier>;
  tiersWithoutPositions: Tier[];
  /** The flags of optimisations under which samples get wrong positions. */
  misleadingOptimisations: string[];
  /** Whether ticks of a waiting thread are left out unless `--prof-include-idle` is given. */
  omitsIdleTicks: boolean;
  /** Whether TurboFan's code tells the position of what it allocates itself. */
  positionsAllocations: boolean;
}

const NODE_20: V8Dialect = {
  since: [0, 0],
  states: [
    VmState.JavaScript,
    VmState.GarbageCollection,
    VmState.Parsing,
    VmState.Compiling, // to bytecode
    VmState.Compiling,
    VmState.Other,
    VmState.External,
    VmState.Idle, // in Atomics.wait
    VmState.Idle,
  ],
  tiers: {
    '': Tier.Ignition, // and never to be optimised
    '~': Tier.Ignition,
    '^': Tier.Sparkplug,
    '+': Tier.Maglev,
    '*': Tier.TurboFan,
  },
  tiersWithoutPositions: [Tier.Sparkplug, Tier.Maglev],
  misleadingOptimisations: [SHORT_BUILTIN_CALLS],
  omitsIdleTicks: false,
  positionsAllocations: false,
};

const NODE_22: V8Dialect = {
  ...NODE_20,
  since: [12, 4],
  misleadingOptimisations: [],
  positionsAllocations: true,
};

const NODE_23: V8Dialect = { ...NODE_22, since: [12, 5], states: [...NODE_22.states, LOGGING] };

const NODE_26: V8Dialect = {
  ...NODE_23,
  since: [14, 6],
  states: [...NODE_23.states, VmState.Idle],
  tiersWithoutPositions: [],
  // When Maglev peels off a loop's first round, the whole body gets the position of the loop's
  // head.
  misleadingOptimisations: ['maglev-loop-peeling'],
  omitsIdleTicks: true,
};

const DIALECTS = [NODE_20, NODE_22, NODE_23, NODE_26];

/** The V8 of Node 26. A later one may number its states or mark its tiers in another way. */
const NEWEST_KNOWN = [14, 6];

export function isNewerThanKnown(major: number, minor: number): boolean {
  return major > NEWEST_KNOWN[0] || (major === NEWEST_KNOWN[0] && minor > NEWEST_KNOWN[1]);
}

/** The flag that turns a tier on. `--no-` before it turns the tier off. */
export function flagNameOf(tier: Tier): string {
  return Tier[tier].toLowerCase();
}

export function dialectOf(major: number, minor: number): V8Dialect {
  const isReached = ({ since }: V8Dialect): boolean =>
    major > since[0] || (major === since[0] && minor >= since[1]);
  return DIALECTS.findLast(isReached) ?? NODE_20;
}

/** An `o` before the symbol means on-stack replacement; a `'` after it, a specialised context. */
export function tierOfMark(dialect: V8Dialect, mark: string): Tier {
  return dialect.tiers[mark.replace(/[^~^+*]/g, '')] ?? Tier.Unknown;
}
