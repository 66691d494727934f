import type * as Vm from 'node:vm';

/**
 * Whether V8 collects block coverage in this thread. The counters belong to the thread, not to the
 * session that asked for them, and V8 wipes them when the debugger is turned off or any session that
 * has used the profiler disconnects. No API tells, but with counters an empty branch leaves bytecode.
 *
 * Attaching sends its text to the process, so it may use nothing from outside itself.
 */
export function isCollectingCoverage(vm: typeof Vm): boolean {
  const repeats = 100;
  const [withBranches, without] = ['if(1);', ';;;;;;'].map((statement) => {
    const options = { produceCachedData: true, filename: 'node:heatline/coverage-check' };
    // The time keeps V8 from reusing an earlier compilation.
    const code = `${statement.repeat(repeats)}//${process.hrtime.bigint()}`;
    return vm.compileFunction(code, [], options).cachedData?.length ?? 0;
  });
  return withBranches - without > repeats;
}
