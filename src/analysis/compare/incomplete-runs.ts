/** A run that did not do all of its work looks faster, so its side gets no verdict. */
import { SIGNAL_BASE } from '../../catalog/exit-codes';
import { isSampledTime } from '../../model/measurements';
import { SIDES, type ComparedRun, type Side } from './sides';

/** Those of SIGHUP, SIGINT and SIGTERM. */
const STOP_CODES = [1, 2, 15].map((signal) => SIGNAL_BASE + signal);
/** A program that was mostly idle for this long before its stop had done its work. */
const LAST_MOMENT_MS = 300;
/** A program that fails sooner has hardly begun its work. */
const START_MS = 250;
/** With more CPU time and no sample, it is the sampler that failed. */
const BRIEF_CPU_MS = 50;
const NO_SAMPLES = 'has no samples';

const SIDE_NAMES: Record<Side, string> = { base: 'baseline', head: 'current' };

export function wasStopped({ views }: ComparedRun): boolean {
  const { cutShort, exitCode = 0 } = views.index.profile.run;
  return cutShort === 'stopped' || STOP_CODES.includes(exitCode);
}

/** What went wrong with a run, to follow its name in a sentence. */
export function faultOf(run: ComparedRun): string | undefined {
  const facts = run.views.index.profile.run;
  if (facts.cutShort === 'damaged') {
    return 'is cut off or lacks a part';
  }
  if (wasStopped(run)) {
    return 'was stopped before its end';
  }
  if (facts.exitCode) {
    return `failed with exit code ${facts.exitCode}`;
  }
  if (facts.origin === 'recorded' && facts.command && facts.exitCode === undefined) {
    return 'was recovered, and may stop short';
  }
  return isEmpty(run) && !endedBeforeFirstSample(run) ? NO_SAMPLES : undefined;
}

/** A program that was made fast enough can do so, and has done all its work. */
export function endedBeforeFirstSample(run: ComparedRun): boolean {
  const { cpuMs = Infinity } = run.views.index.profile.run;
  return isEmpty(run) && cpuMs < BRIEF_CPU_MS;
}

function isEmpty({ views }: ComparedRun): boolean {
  const { measurements } = views.index.profile;
  const tracks = measurements.flatMap((measurement) => measurement.tracks);
  const isTimed = measurements[0].metrics.some(isSampledTime);
  return isTimed && tracks.every(({ samples }) => samples.length === 0);
}

/** If all runs ended alike in a way that is usual for such a program, a sentence's start on how. */
export function sharedEnding(runs: ComparedRun[]): string | undefined {
  if (areStoppedServers(runs)) {
    return 'Both sides were stopped';
  }
  // A linter fails when it has done its work and found a fault.
  const { exitCode } = runs[0].views.index.profile.run;
  const failsAlike = (run: ComparedRun): boolean => {
    const { run: facts, startTime, endTime } = run.views.index.profile;
    return facts.exitCode === exitCode && !facts.cutShort && endTime - startTime > START_MS;
  };
  const isOwnCode = exitCode !== undefined && exitCode > 0 && exitCode < SIGNAL_BASE;
  return isOwnCode && runs.every(failsAlike) ? `All runs exited with ${exitCode}` : undefined;
}

/** A server has no end of its own. Stopped on both sides while it waited, it has done its work. */
function areStoppedServers(runs: ComparedRun[]): boolean {
  return runs.every(
    (run) => wasStopped(run) && run.views.index.profile.run.cutShort !== 'damaged' && endsIdle(run),
  );
}

function endsIdle({ views }: ComparedRun): boolean {
  const { startTime, endTime } = views.index.profile;
  const { knows, metric } = views.slice({});
  const fromMs = endTime - startTime - LAST_MOMENT_MS;
  if (!knows.time || metric.unit !== 'ms' || fromMs < 0) {
    return false;
  }
  return views.slice({ fromMs }).busy.value < LAST_MOMENT_MS / 2;
}

/** A sentence for each side that has such a run. */
export function whyNoVerdict(runs: ComparedRun[]): string[] {
  if (sharedEnding(runs) !== undefined) {
    return [];
  }
  const faultOfAll = runs.every(isEmpty) ? NO_SAMPLES : undefined;
  return SIDES.flatMap((side) => {
    const own = runs.filter((run) => run.side === side);
    const faults = own.map((run) => faultOf(run) ?? faultOfAll);
    const first = faults.findIndex((fault) => fault !== undefined);
    const which = own.length > 1 ? `run ${first + 1} of ${own.length}` : 'run';
    return first < 0 ? [] : `The ${SIDE_NAMES[side]} ${which} ${faults[first]}.`;
  });
}
