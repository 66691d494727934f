import type { MeasureName } from '../../catalog/measures';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { Progress } from '../../model/progress';
import { openLoopReader } from './loop-reader';
import { openWaitsReader } from './waits/waits-reader';

/** Follows the files that a probe's preload writes. */
export interface ProbeReader {
  /** Adds what is new to the builder, which by now has the launcher's threads and scripts. */
  catchUp(progress?: Progress): Promise<void>;
}

type OpenReader = (folder: string, builder: ProfileBuilder) => ProbeReader;

/** A probe that works through an inspector session needs none: it writes to the journal. */
const READERS: Partial<Record<MeasureName, OpenReader>> = {
  time: openLoopReader,
  waits: openWaitsReader,
};

/** A reader that adds its metric as it is opened makes that the one which the run shows first. */
export function openProbeReaders(
  measures: MeasureName[],
  folder: string,
  builder: ProfileBuilder,
): ProbeReader[] {
  return measures.flatMap((name) => READERS[name]?.(folder, builder) ?? []);
}
