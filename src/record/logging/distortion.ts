/** What a run shows of the ways in which V8's log, and its flags, slow a program down. */
import { FunctionKind, NONE, Tier, VmState } from '../../model/profile';
import type { Metric, Profile, SampleTable } from '../../model/profile';
import { INTERPRETER_NAME } from '../launchers/perf/sample-places';

type Work = 'logging' | 'compiling' | 'interpreting' | 'other';

interface Limit {
  share: number;
  ms: number;
}

/** Below these, a program only compiles the code that it starts with. */
const NOTABLE_COMPILING: Limit = { share: 1 / 3, ms: 250 };
const NOTABLE_LOGGING: Limit = { share: 0.08, ms: 100 };
/** Maglev would save about two thirds of that time, so the run is nearly 1.5 times a plain one. */
const NOTABLE_INTERPRETING: Limit = { share: 0.45, ms: 150 };

/** perf records no VM states, but it tells the C++ function that was called. */
const COMPILING_ENTRY_POINT = /FunctionConstructor|Eval$|Compile/;

const COMPILING_WARNING =
  'This program compiles much code, and recording logs all of it, which makes loading modules, eval and new Function about twice as dear as in a plain run; the inspector collector changes their speed far less.';
const INTERPRETING_WARNING =
  'Much of this run was interpreted, as Maglev was off to get exact lines, so JavaScript that was not yet hot took up to twice as long as in a plain run; record for longer, or on Node 26.';

/** A run without V8's log has none of the signs that are looked for here. */
export function distortionWarnings(profile: Profile): string[] {
  const { logging, compiling, interpreting, other } = timeByWork(profile);
  const busyMs = logging + compiling + interpreting + other;
  const reaches = (ms: number, limit: Limit): boolean =>
    ms >= limit.ms && ms >= limit.share * busyMs;
  const warnings: string[] = [];
  if (reaches(compiling + logging, NOTABLE_COMPILING) || reaches(logging, NOTABLE_LOGGING)) {
    warnings.push(COMPILING_WARNING);
  }
  const lacksMaglev = profile.run.tiersTurnedOff?.includes(Tier[Tier.Maglev]);
  if (lacksMaglev && reaches(interpreting, NOTABLE_INTERPRETING)) {
    warnings.push(INTERPRETING_WARNING);
  }
  return warnings;
}

function isSampledTime({ unit, addsUp }: Metric): boolean {
  return unit === 'ms' && addsUp === 'sampled';
}

function timeByWork(profile: Profile): Record<Work, number> {
  const { metrics = [], tracks = [] } =
    profile.measurements.find((measurement) => measurement.metrics.some(isSampledTime)) ?? {};
  const timeMetric = metrics.findIndex(isSampledTime);
  const times = { logging: 0, compiling: 0, interpreting: 0, other: 0 };
  // The start of a test's runner is not what the run shows.
  const { fromMs = -Infinity, toMs = Infinity, threads } = profile.run.testTime ?? {};
  for (const { samples } of tracks.filter(({ thread }) => threads?.includes(thread) ?? true)) {
    samples.values[timeMetric]?.forEach((ms, sample) => {
      const time = samples.time ? samples.time[sample] - profile.startTime : fromMs;
      const work = workOf(profile, samples, sample);
      if (work && time >= fromMs && time < toMs) {
        times[work] += ms;
      }
    });
  }
  return times;
}

/** `undefined` for idle time, and for perf's samples without JavaScript, which could be anything. */
function workOf(
  { stacks, frames, functions }: Profile,
  samples: SampleTable,
  sample: number,
): Work | undefined {
  const stack = samples.stack[sample];
  const frame = stacks.frame[stack];
  const name = functions.name[frames.function[frame]];
  const kind: FunctionKind = functions.kind[frames.function[frame]];
  const tier: Tier = frames.tier[frame];
  const state: VmState | undefined = samples.state?.[sample];
  const entryPoint = samples.entryPoint?.[sample] ?? NONE;
  if (
    kind === FunctionKind.Idle ||
    (kind === FunctionKind.Native && stacks.parent[stack] === NONE)
  ) {
    return undefined;
  }
  if (name === '(profiler)') {
    return 'logging';
  }
  if (state === VmState.Parsing || state === VmState.Compiling) {
    return 'compiling';
  }
  if (state === undefined && name === '(program)') {
    return undefined;
  }
  if (entryPoint !== NONE) {
    const compiles = state === undefined && COMPILING_ENTRY_POINT.test(functions.name[entryPoint]);
    return compiles ? 'compiling' : 'other';
  }
  return tier === Tier.Ignition || name === INTERPRETER_NAME ? 'interpreting' : 'other';
}
