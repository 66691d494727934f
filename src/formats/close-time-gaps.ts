import type { ProfileBuilder, ThreadBuilder } from '../model/profile-builder';

export interface FileThreads {
  path: string;
  threads: ThreadBuilder[];
}

interface Span {
  start: number;
  end: number;
  threads: ThreadBuilder[];
}

const SHORT_GAP_MS = 1000;

/**
 * Files from one run share a clock and keep their times. Files from different days or machines
 * would be specks on an empty timeline, so a gap longer than all the files together is removed.
 */
export function closeTimeGaps(files: FileThreads[], builder: ProfileBuilder): void {
  const spans = files.map(spanOf).filter(({ start, end }) => start <= end);
  spans.sort((a, b) => a.start - b.start);
  const longestGap = spans.reduce((sum, { start, end }) => sum + end - start, SHORT_GAP_MS);
  const shiftOfThread = new Map<number, number>();
  let shift = 0;
  let coveredUntil = spans.at(0)?.start ?? 0;
  for (const { start, end, threads } of spans) {
    if (start - coveredUntil > longestGap) {
      shift -= start - coveredUntil;
      builder.warn('The files were not recorded together, so the timeline has them end to end.');
    }
    coveredUntil = Math.max(coveredUntil, end);
    for (const thread of threads) {
      shiftThread(thread, shift);
      shiftOfThread.set(thread.index, shift);
    }
  }
  for (const deopt of builder.deopts) {
    deopt.time += shiftOfThread.get(deopt.thread) ?? 0;
  }
}

function spanOf({ threads }: FileThreads): Span {
  let start = Infinity;
  let end = -Infinity;
  for (const { samples } of threads) {
    const times = samples.time.toArray();
    if (times.length > 0) {
      start = Math.min(start, samples.startTime ?? Infinity, times[0]);
      end = Math.max(end, samples.endTime ?? -Infinity, times[times.length - 1]);
    }
  }
  return { start, end, threads };
}

function shiftThread({ samples }: ThreadBuilder, shift: number): void {
  const times = samples.time.toArray();
  for (let row = 0; row < times.length; row++) {
    times[row] += shift;
  }
  samples.startTime = samples.startTime === undefined ? undefined : samples.startTime + shift;
  samples.endTime = samples.endTime === undefined ? undefined : samples.endTime + shift;
}
