/**
 * Tells from two C++ names whether a tick fell in V8's heap sampler: the function that JavaScript
 * had called (its entry point), and the one that was running.
 */

/** How much of the sampler's time can be told apart under an entry point, from most to least. */
export type Sight = 'whole' | 'stack-walk' | 'own-code';

/**
 * Compiled code allocates by moving a pointer. The sampler sets a limit that makes it call one of
 * these for each sample, so all the time under them is the sampler's.
 */
const ALLOCATING_ENTRY = /^Runtime_AllocateIn(Young|Old)Generation$/;
/** These allocate in C++ and never walk the stack or make C strings themselves. */
const PLAIN_ENTRY = /^(Builtin|Runtime)_(?!.*Locale)(Json|Array|String|RegExp|Object|Create|Copy)/;
/** Readings are served in an interrupt, and logging compiled code looks like the sampler's work. */
const UNRELATED_ENTRY = /StackGuard|Interrupt|Compile/;

const OWN_CODE =
  /SamplingHeapProfiler::(SampleObject|AddStack|FindOrAddChildNode|Observer)|StringsStorage::|::DebugNameCStr|InvokeAllocationObservers/;
const STACK_WALK =
  /StackFrameIterator|InnerPointerToCodeCache|WasmCodeLookupCache|String::ToCString|Frame::(ComputeCallerState|GetCallerState)/;

/** `undefined` for an entry point under which no tick counts. */
export function sightUnder(entryPoint: string): Sight | undefined {
  if (ALLOCATING_ENTRY.test(entryPoint)) {
    return 'whole';
  }
  if (UNRELATED_ENTRY.test(entryPoint)) {
    return undefined;
  }
  return PLAIN_ENTRY.test(entryPoint) ? 'stack-walk' : 'own-code';
}

export function isSamplerAtWork(running: string, sight: Sight): boolean {
  return (
    sight === 'whole' ||
    OWN_CODE.test(running) ||
    (sight === 'stack-walk' && STACK_WALK.test(running))
  );
}

/** What a program without allocations in compiled code is taken to have shown: 50 ticks. */
const USUAL_TICKS: Record<Sight, number> = { whole: 50, 'stack-walk': 22, 'own-code': 9 };

/**
 * Weighs ticks of different sights against each other. If a fifth of the ticks that are seen whole
 * are in the sampler's own code, a tick that was known only by that code stands for five.
 */
export class SightWeights {
  private readonly ticks = { ...USUAL_TICKS };

  /** For a tick that was seen whole. */
  learn(running: string): void {
    for (const sight of ['whole', 'stack-walk', 'own-code'] as const) {
      this.ticks[sight] += Number(isSamplerAtWork(running, sight));
    }
  }

  weightOf(sight: Sight): number {
    return this.ticks.whole / this.ticks[sight];
  }
}
