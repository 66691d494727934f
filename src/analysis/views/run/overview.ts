import { allMetrics, hasLineTotals } from '../../../model/measurements';
import type { SampleTable } from '../../../model/profile';
import { hasEntryPoints } from '../runtime/entry-points';
import type { ProfileIndex } from '../../indexes/profile-index';
import type { Overview } from '../../view-types';

export function overviewOf(index: ProfileIndex): Overview {
  const { profile } = index;
  return {
    run: profile.run,
    warnings: profile.warnings,
    metrics: allMetrics(profile),
    measurements: profile.measurements.map((measurement) => ({
      metrics: measurement.metrics,
      knows: measurement.knows,
      hasLineTotals: hasLineTotals(measurement.knows),
      hasEntryPoints: hasEntryPoints(measurement),
    })),
    durationMs: profile.endTime - profile.startTime,
    hasMachineCode: profile.codes.length > 0,
    threads: profile.threads.map(({ name, process = null, pid = null, nodeVersion }, thread) => ({
      thread,
      name,
      process,
      pid,
      nodeVersion: nodeVersion ?? profile.run.nodeVersion ?? null,
    })),
    regions: profile.measurements[0].regions.map(({ title, thread, samples }, region) => ({
      region,
      title,
      thread,
      durationMs: lengthOf(samples),
    })),
    scripts: profile.scripts.map(({ localPath = null, candidates = [], text }, script) => ({
      script,
      file: index.fileOf(script),
      localPath,
      candidates,
      category: index.scriptOwner(script).category,
      hasText: text !== undefined,
      version: index.versions().get(script)?.version ?? null,
    })),
  };
}

function lengthOf({ time, length, values }: SampleTable): number {
  return time ? time[length - 1] - time[0] + (values[0]?.[length - 1] ?? 0) : 0;
}
