import type { NumberArray } from '../../model/column';
import type { Profile, SampleTable, Track } from '../../model/profile';
import type { Slice } from './slice';

/** A profile of the selected samples alone, in the selected metric, for export. */
export function selectedProfile(slice: Slice): Profile {
  const { profile, selection, metric, knows } = slice;
  const picked: { track: Track; rows: number[] }[] = [];
  slice.forEachMatchingSample((track) => {
    const rows: number[] = [];
    picked.push({ track, rows });
    return (row) => rows.push(row);
  });
  const tracks = picked.map(({ track: { knows, samples }, rows }, thread) => ({
    thread,
    knows,
    samples: pickRows({ ...samples, values: [samples.values[slice.measured.column]] }, rows),
  }));
  const { fromMs = 0, toMs = Infinity } = selection;
  return {
    ...profile,
    startTime: profile.startTime + fromMs,
    endTime: Math.min(profile.endTime, profile.startTime + toMs),
    threads: picked.map(({ track }) => profile.threads[track.thread]),
    measurements: [{ metrics: [metric], knows, tracks, regions: [] }],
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
