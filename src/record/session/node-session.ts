const PROFILING_FLAG = /(?:^|\s)--(?:cpu-prof|experimental-test-coverage)(?=\s|$)/;

/**
 * Whether Node itself has a session with the profiler, for coverage or `--cpu-prof`. That session
 * prints each `console.profile` to stderr as a faulty message, so Heatline must start none.
 */
export function hasNodeSession(execArgv: string[], env: NodeJS.ProcessEnv): boolean {
  const flags = [...execArgv, env.NODE_OPTIONS ?? ''].join(' ');
  return Boolean(env.NODE_V8_COVERAGE) || PROFILING_FLAG.test(flags);
}
