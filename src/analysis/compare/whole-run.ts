import { TIME_METRIC, type Profile } from '../../model/profile';
import type { ComparedSlices } from './compared-slices';
import type { WholeChange } from './comparison-types';
import { wasStopped } from './incomplete-runs';

/**
 * All that the runs know of their whole, with the one that gives the verdict first. Only runs in
 * turns and waits go by elapsed time: any other run may have been left idle as long as its user pleased.
 */
export function wholeChanges(compared: ComparedSlices): WholeChange[] {
  const { metric, slices, runs, isOfTests, inTurns } = compared;
  const areWaits = metric.addsUp === 'overlapping' && metric.unit === 'ms';
  if (metric.name !== TIME_METRIC.name && !areWaits) {
    return [{ kind: 'sampled', name: metric.name, ...compared.judgeSum() }];
  }
  const timeOf = (
    about: Pick<WholeChange, 'kind' | 'name'>,
    read: (profile: Profile) => number | undefined,
  ): WholeChange[] => {
    const times = slices.map(({ profile }) => read(profile));
    return times.every((ms) => ms !== undefined)
      ? [{ ...about, ...compared.judgeTimes(times) }]
      : [];
  };
  const hasLength =
    (areWaits || slices.every(({ knows }) => knows.time)) && !runs.every(wasStopped);
  const elapsed = hasLength
    ? timeOf({ kind: 'elapsed', name: 'elapsed time' }, (profile) => lengthOf(profile, isOfTests))
    : [];
  if (areWaits) {
    // Running two waits at once shortens the run, and can raise their sum.
    return [...elapsed, { kind: 'sampled', name: 'summed wait time', ...compared.judgeSum() }];
  }
  const cpu = isOfTests ? [] : timeOf({ kind: 'cpu', name: 'CPU time' }, ({ run }) => run.cpuMs);
  const busy: WholeChange = { kind: 'sampled', name: 'busy time', ...compared.judgeSum() };
  return inTurns && hasLength ? [...elapsed, ...cpu] : [busy, ...elapsed, ...cpu];
}

function lengthOf({ run: { testTime }, startTime, endTime }: Profile, isOfTests: boolean): number {
  return isOfTests && testTime ? testTime.toMs - testTime.fromMs : endTime - startTime;
}
