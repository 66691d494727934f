/** Why samples have no line, and what the user can do about it. */
import { ALLOCATED_METRIC } from '../../../model/measurements';
import { FunctionKind, LineGap, NONE, Tier, UNKNOWN_POSITION } from '../../../model/profile';
import type { FrameIndex, FunctionIndex } from '../../../model/profile';
import { costByFrame } from '../cost/cost-sums';
import { frameSums, perSamples, type Slice } from '../../slice/slice';
import { addTo, hottestFirst, type Amount } from '../../slice/sums';
import type { GapFigure } from '../../view-types';

interface Reason {
  name: string;
  /** Whether V8's log has what the inspector lacks here. */
  isMendedByPrecise: boolean;
  /** For a run that the precise collector would not improve. */
  advice: string;
}

const LOOK_AT_FUNCTION =
  'Read the function, whose figures are exact, or split it to narrow it down.';

const REASONS: Record<LineGap, Reason> = {
  [LineGap.None]: {
    name: 'code for which V8 recorded no line',
    isMendedByPrecise: true,
    advice: LOOK_AT_FUNCTION,
  },
  [LineGap.InlinedCode]: {
    name: 'inlined code, line unknown',
    isMendedByPrecise: true,
    advice: 'Read the small functions that this one calls.',
  },
  [LineGap.MinifiedCode]: {
    name: 'minified code, line unknown',
    isMendedByPrecise: true,
    advice: 'Record an unminified build.',
  },
  [LineGap.NoPositionTable]: {
    name: 'code without a position table, line unknown',
    isMendedByPrecise: true,
    advice: 'Record without keeping all compiler tiers, or on Node 26.',
  },
  [LineGap.NotInSourceMap]: {
    name: 'generated code, not in the source map',
    isMendedByPrecise: false,
    advice: 'Record a build without source maps to see the generated lines.',
  },
  [LineGap.FramelessBuiltin]: {
    name: 'a V8 builtin, line unknown',
    isMendedByPrecise: false,
    advice:
      'No collector can place it; look in the function for property accesses on objects of many shapes, string operations, and look-ups in a Map or a Set.',
  },
  [LineGap.ChangedSource]: {
    name: 'code that is not the text at hand, line unknown',
    isMendedByPrecise: true,
    advice: 'Record again, and leave the file as it is until the run is saved.',
  },
  [LineGap.HeapSampler]: {
    name: 'code known only by its function, inlined calls included',
    isMendedByPrecise: true,
    advice:
      "Read the function and the small ones that it calls; the run's warnings say what is missing.",
  },
  [LineGap.FewTicks]: {
    name: 'code that allocated too little to tell the line',
    isMendedByPrecise: false,
    advice: 'Record for longer, or with a shorter interval.',
  },
  [LineGap.LargeObject]: {
    name: 'large objects, line unknown',
    isMendedByPrecise: false,
    advice: 'Look in the function for long strings, and for arrays, Maps and Sets that grow.',
  },
  [LineGap.RetainedObject]: {
    name: 'objects that stayed alive',
    isMendedByPrecise: false,
    advice: 'V8 tells only the function that allocated them; look in it for what it leaves behind.',
  },
  [LineGap.OptimisedAllocation]: {
    name: 'optimised code and what it inlined, line unknown',
    isMendedByPrecise: false,
    advice: 'Node 20 does not tell where optimised code allocates; record on Node 22 or later.',
  },
  [LineGap.OutOfLineCode]: {
    name: 'side paths of optimised code, line unknown',
    isMendedByPrecise: false,
    advice:
      'No collector can place it; look in the function, and in the small ones that it calls, for new objects that are stored in long-lived arrays or objects.',
  },
};
const CALLS: Reason = {
  name: 'calls, line unknown',
  isMendedByPrecise: true,
  advice: LOOK_AT_FUNCTION,
};
/** A native stack shows the interpreter, and not the bytecode that it runs. */
const INTERPRETED: Reason = {
  name: 'interpreted code, line unknown',
  isMendedByPrecise: true,
  advice: LOOK_AT_FUNCTION,
};
const NATIVE_COLLECTORS = ['perf', 'vtune'];
const WEBASSEMBLY: Reason = {
  name: 'WebAssembly, which has no lines',
  isMendedByPrecise: false,
  advice: LOOK_AT_FUNCTION,
};

type Gaps = Map<Reason, Amount>;
type GapsByFunction = Map<FunctionIndex, Gaps>;

/** Each function's self figures that have no line. */
export const selfGaps = perSamples((slice): GapsByFunction => {
  const sums = frameSums(slice);
  const gaps: GapsByFunction = new Map();
  for (const frame of framesWithoutLine(slice)) {
    add(gaps, slice.profile.frames.function[frame], reasonOf(slice, frame), sums.amount(frame));
  }
  return gaps;
});

/** Each own function's cost that has no line. */
export const costGaps = perSamples((slice): GapsByFunction => {
  const [self, cost] = [frameSums(slice), costByFrame(slice)];
  const gaps: GapsByFunction = new Map();
  for (const frame of framesWithoutLine(slice)) {
    const func = slice.profile.frames.function[frame];
    if (slice.index.functionOwner(func).category === 'own') {
      const reason = reasonOf(slice, frame);
      const inCalls = {
        samples: cost.samples[frame] - self.samples[frame],
        value: cost.values[frame] - self.values[frame],
      };
      add(gaps, func, reason, self.amount(frame));
      add(gaps, func, reason === REASONS[LineGap.None] ? CALLS : reason, inCalls);
    }
  }
  return gaps;
});

/** Native code and the like have no source, and so lack no line. */
function framesWithoutLine({ profile: { frames, functions } }: Slice): FrameIndex[] {
  const found: FrameIndex[] = [];
  for (let frame = 0; frame < frames.length; frame++) {
    const hasSource = functions.script[frames.function[frame]] !== NONE;
    const hasReason = frames.lineGap[frame] !== 0;
    if (frames.line[frame] === UNKNOWN_POSITION && (hasSource || hasReason)) {
      found.push(frame);
    }
  }
  return found;
}

function reasonOf({ profile: { frames, functions, run } }: Slice, frame: FrameIndex): Reason {
  const kind: FunctionKind = functions.kind[frames.function[frame]];
  const gap: LineGap = frames.lineGap[frame];
  const tier: Tier = frames.tier[frame];
  if (kind === FunctionKind.WebAssembly) {
    return WEBASSEMBLY;
  }
  const lacksPosition = gap === LineGap.None || gap === LineGap.NoPositionTable;
  const isNativeRun = NATIVE_COLLECTORS.includes(run.collector ?? '');
  return lacksPosition && isNativeRun && tier === Tier.Ignition ? INTERPRETED : REASONS[gap];
}

function add(all: GapsByFunction, func: FunctionIndex, reason: Reason, amount: Amount): void {
  if (amount.samples > 0) {
    const gaps: Gaps = all.get(func) ?? new Map<Reason, Amount>();
    addTo(gaps, reason, amount);
    all.set(func, gaps);
  }
}

export function allGaps(byFunction: GapsByFunction): Gaps {
  const all: Gaps = new Map();
  for (const gaps of byFunction.values()) {
    gaps.forEach((amount, reason) => addTo(all, reason, amount));
  }
  return all;
}

/** Each own function's cost in calls whose line is unknown. */
export function unplacedCalls(slice: Slice): [FunctionIndex, number][] {
  return [...costGaps(slice)].map(([func, gaps]) => [func, gaps.get(CALLS)?.value ?? 0]);
}

export function gapFigures(slice: Slice, gaps: Gaps | undefined): GapFigure[] {
  if (!gaps) {
    return [];
  }
  const figures = [...gaps].map(([reason, amount]) => ({
    name: reason.name,
    ...slice.figure(amount),
    ...nextStep(slice, reason),
  }));
  return figures.sort(hottestFirst);
}

/** The step depends on how the run was made: a process that was attached to has no command. */
function nextStep(slice: Slice, reason: Reason): Pick<GapFigure, 'advice' | 'wantsPrecise'> {
  const { origin, collector, command, fallbackReason, platform } = slice.profile.run;
  const step = (advice: string, wantsPrecise = false): ReturnType<typeof nextStep> => ({
    advice,
    wantsPrecise,
  });
  // The precise collector would place no page fault, and no byte of another tool's profile.
  const { unit, name } = slice.metric;
  const isItsMetric = unit === 'ms' || name === 'samples' || name === ALLOCATED_METRIC.name;
  if (!reason.isMendedByPrecise || !isItsMetric) {
    return step(reason.advice);
  }
  if (name === ALLOCATED_METRIC.name && platform === 'win32') {
    return step(
      'Windows gives no lines for it; read the function and the small ones that it calls.',
    );
  }
  if (origin === 'imported' || command === undefined) {
    return step('Start the program with Heatline to get the lines.');
  }
  if (fallbackReason !== undefined) {
    return step(`The precise collector can place it. ${fallbackReason}`);
  }
  return collector === 'inspector' || reason === INTERPRETED
    ? step('The precise collector can place it.', true)
    : step(reason.advice);
}
