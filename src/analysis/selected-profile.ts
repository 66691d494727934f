import type { NumberArray } from '../model/column';
import type { Profile, SampleTable, Thread } from '../model/profile';
import { findMetric } from './sample-spans';
import type { Slice } from './slice';

/** A profile of the selected samples alone, in the selected metric, for export. */
export function selectedProfile(slice: Slice): Profile {
  const { profile, selection } = slice;
  const picked: { thread: Thread; rows: number[] }[] = [];
  slice.forEachMatchingSample(({ thread, samples }) => {
    const rows: number[] = [];
    picked.push({ thread: { ...profile.threads[thread], samples }, rows });
    return (row) => rows.push(row);
  });
  const metric = findMetric(profile, selection.metric);
  const { fromMs = 0, toMs = Infinity } = selection;
  return {
    ...profile,
    metrics: [profile.metrics[metric]],
    startTime: profile.startTime + fromMs,
    endTime: Math.min(profile.endTime, profile.startTime + toMs),
    threads: picked.map(({ thread, rows }) => ({
      ...thread,
      samples: pickRows({ ...thread.samples, values: [thread.samples.values[metric]] }, rows),
    })),
    regions: [],
    deopts: [],
  };
}

function pickRows(samples: SampleTable, rows: number[]): SampleTable {
  const pick = <T extends NumberArray>(column: T): T =>
    column.subarray(0, rows.length).map((_, index) => column[rows[index]]) as T;
  const pickIfThere = <T extends NumberArray>(column: T | null): T | null => column && pick(column);
  return {
    length: rows.length,
    stack: pick(samples.stack),
    time: pickIfThere(samples.time),
    count: pickIfThere(samples.count),
    values: samples.values.map(pickIfThere),
    state: pickIfThere(samples.state),
    entryPoint: pickIfThere(samples.entryPoint),
    code: pickIfThere(samples.code),
    codeOffset: pickIfThere(samples.codeOffset),
  };
}
