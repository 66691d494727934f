import { FunctionKind, VmState, type Metric, type Profile } from '../../model/profile';

/** Below these, a program only compiles the code that it starts with. */
const NOTABLE_COMPILING = { share: 1 / 3, ms: 250 };
const NOTABLE_LOGGING = { share: 0.08, ms: 100 };

interface Times {
  busyMs: number;
  /** Parsing, compiling and logging. */
  compilingMs: number;
  /** Only newer versions of V8, and perf, tell it apart. */
  loggingMs: number;
}

/**
 * V8's log gets a record, with text and positions, of each piece of code that is compiled. That
 * makes compiling about twice as dear, which matters in a program that does much of it. A run
 * without V8's log has neither of the signs that are looked for here.
 */
export function distortionWarnings(profile: Profile): string[] {
  const { busyMs, compilingMs, loggingMs } = timesOf(profile);
  const reaches = (ms: number, limit: { share: number; ms: number }): boolean =>
    ms >= limit.ms && ms >= limit.share * busyMs;
  if (!reaches(compilingMs, NOTABLE_COMPILING) && !reaches(loggingMs, NOTABLE_LOGGING)) {
    return [];
  }
  return [
    'This program compiles much code, and recording logs all of it, which makes loading modules, eval and new Function about twice as dear as in a plain run; the inspector collector changes their speed far less.',
  ];
}

function isSampledTime({ unit, addsUp }: Metric): boolean {
  return unit === 'ms' && addsUp === 'sampled';
}

function timesOf({ measurements, stacks, frames, functions }: Profile): Times {
  const { metrics = [], tracks = [] } =
    measurements.find((measurement) => measurement.metrics.some(isSampledTime)) ?? {};
  const timeMetric = metrics.findIndex(isSampledTime);
  const times: Times = { busyMs: 0, compilingMs: 0, loggingMs: 0 };
  for (const { samples } of tracks) {
    samples.values[timeMetric]?.forEach((ms, sample) => {
      const func = frames.function[stacks.frame[samples.stack[sample]]];
      const kind: FunctionKind = functions.kind[func];
      const state: VmState | undefined = samples.state?.[sample];
      const isLogging = functions.name[func] === '(profiler)';
      const isCompiling = isLogging || state === VmState.Parsing || state === VmState.Compiling;
      times.busyMs += kind === FunctionKind.Idle ? 0 : ms;
      times.compilingMs += isCompiling ? ms : 0;
      times.loggingMs += isLogging ? ms : 0;
    });
  }
  return times;
}
