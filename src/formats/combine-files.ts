/** Makes one run of the files that were read into a builder. */
import { basename } from 'node:path';
import { listOfNames } from '../model/list-of-names';
import { sampledMetric } from '../model/measurements';
import { UNKNOWN_POSITION, type Profile } from '../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../model/profile-builder';
import { closeTimeGaps, type FileThreads } from './close-time-gaps';
import { warningsOfFiles } from './file-warnings';

export interface ImportedFile extends FileThreads {
  warnings: string[];
  intervalMicroseconds?: number;
}

export function combine(files: ImportedFile[], builder: ProfileBuilder): Profile {
  warningsOfFiles(files).forEach((sentence) => builder.warn(sentence));
  const intervals = new Set(files.map(({ intervalMicroseconds }) => intervalMicroseconds));
  builder.run.intervalMicroseconds =
    intervals.size === 1 ? files[0].intervalMicroseconds : undefined;
  if (files.length > 1) {
    nameProcesses(files);
    closeTimeGaps(files, builder);
  }
  weighUntimedSamples(files, builder);
  // Decided for the whole run: one idle thread without lines says nothing about the others.
  if (builder.frames.line.toArray().every((line) => line === UNKNOWN_POSITION)) {
    for (const thread of builder.threads) {
      thread.knows = { ...thread.knows, positions: 'function', rawTicks: false };
    }
  }
  return builder.build();
}

/** Samples that have no times, as in a file that was cut off before them, can still be counted. */
function weighUntimedSamples(files: ImportedFile[], builder: ProfileBuilder): void {
  const isUnweighed = ({ samples }: ThreadBuilder): boolean =>
    samples.length > 0 && !samples.isWeighed;
  const names = files
    .filter(({ threads }) => threads.some(isUnweighed))
    .map(({ path }) => basename(path));
  if (names.length === 0) {
    return;
  }
  if (builder.threads.some((thread) => thread.samples.length > 0 && !isUnweighed(thread))) {
    builder.warn(
      `The samples of ${listOfNames(names)} have no times, so they are left out; open such a file alone to count them.`,
    );
    return;
  }
  builder.warn('The profile has no times, so its figures are counts of samples.');
  const metric = builder.addMetric(sampledMetric('samples', 'count'));
  for (const { samples } of builder.threads) {
    const values = samples.valuesOf(metric);
    samples.count.toArray(samples.length).forEach((count, row) => values.set(row, count));
  }
}

/** Threads that say nothing of their process are told apart by their file. */
function nameProcesses(files: FileThreads[]): void {
  const namesDiffer = new Set(files.map(({ path }) => basename(path))).size === files.length;
  for (const { path, threads } of files) {
    for (const { info } of threads) {
      info.process ??= namesDiffer ? basename(path) : path;
    }
  }
}
