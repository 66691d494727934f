import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { heapMeasureOf, type HeapMeasure, type MeasureName } from '../../catalog/measures';
import type { Profile } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import type { Progress } from '../../model/progress';
import { FAILURE_SUFFIX, JOURNAL_SUFFIX } from './journal';
import { JournalReader, type SharedClock } from './journal-reader';
import { heapWarnings } from './memory/heap-warnings';
import { METRIC_OF_MEASURE, type ThreadHeap } from './memory/thread-heap';
import { openProbeReaders, type ProbeReader } from './probe-readers';
import type { RecordingReader } from './recording-reader';

/** Joins the journals of all processes in one profile. */
export class JournalFolderReader implements RecordingReader {
  private readonly journals = new Map<string, JournalReader>();
  private readonly clock: SharedClock = {};
  private readonly probes: ProbeReader[];
  private readonly heapMeasure: HeapMeasure | undefined;

  /** Other readers may add to the same builder. */
  constructor(
    private readonly folder: string,
    measures: MeasureName[],
    private readonly builder: ProfileBuilder = new ProfileBuilder('recorded'),
  ) {
    this.probes = openProbeReaders(measures, folder, builder);
    this.heapMeasure = heapMeasureOf(measures);
  }

  /** The processes whose journals had not ended at the last read. */
  get unfinishedPids(): number[] {
    return [...this.journals.values()].flatMap(({ process, hasEnded }) =>
      process && !hasEnded ? process.pid : [],
    );
  }

  /**
   * Warnings that may no longer hold at the next read. The builder would keep them, so it gets
   * none.
   */
  get passingWarnings(): string[] {
    const heldBack = [...this.journals.values()].filter(({ isHeldBack }) => isHeldBack);
    const missing = [...new Set(heldBack.map(({ process }) => process?.name))].map(
      (name) =>
        `The samples of ${name} are missing: with coverage or --cpu-prof on, a process hands them over only when it exits or at Stop. Record without those to keep them when it is killed.`,
    );
    return [...missing, ...(this.heapMeasure ? heapWarnings(this.heapMeasure, this.heaps) : [])];
  }

  private get heaps(): ThreadHeap[] {
    return [...this.journals.values()].flatMap(({ heaps }) => [...heaps.values()]);
  }

  /** `thread` is Node's `threadId`. */
  heapOf(pid: number, thread: number): ThreadHeap | undefined {
    const journal = [...this.journals.values()].find(({ process }) => process?.pid === pid);
    return journal?.heaps.get(thread);
  }

  /** In a memory run, gives each thread its samples. Call it after `catchUp`. */
  publishHeaps(): void {
    const { heapMeasure } = this;
    if (heapMeasure) {
      this.builder.addMetric(METRIC_OF_MEASURE[heapMeasure]);
      this.heaps.forEach((heap) => heap.publish(heapMeasure));
    }
  }

  async read(progress?: Progress): Promise<Profile> {
    await this.catchUp(progress);
    this.publishHeaps();
    const profile = this.builder.build();
    return { ...profile, warnings: [...profile.warnings, ...this.passingWarnings] };
  }

  /** Adds what is new to the builder. It ends with the files of the probes' preloads. */
  async catchUp({ onProgress, signal }: Progress = {}): Promise<void> {
    const files = await readdir(this.folder);
    const journals = files.filter((file) => file.endsWith(JOURNAL_SUFFIX)).sort();
    for (const [index, file] of journals.entries()) {
      onProgress?.('Reading the recording', index / journals.length);
      const journal =
        this.journals.get(file) ??
        new JournalReader(join(this.folder, file), this.builder, this.clock);
      this.journals.set(file, journal);
      if (!journal.hasEnded) {
        await journal.readNewEntries(signal);
      }
    }
    for (const marker of files.filter((file) => file.endsWith(FAILURE_SUFFIX))) {
      this.builder.warnOfLoss(explainFailure(marker));
    }
    for (const probe of this.probes) {
      await probe.catchUp({ onProgress, signal });
    }
  }
}

function explainFailure(marker: string): string {
  const code = marker.split('.').at(-2);
  const cause =
    code === 'ENOSPC' || code === 'EDQUOT'
      ? 'The disk of the temporary folder became full'
      : `The recording could not be written (${code})`;
  return `${cause}, so the run ends before the program did; free some space, or set TMPDIR (TEMP on Windows) to another folder.`;
}
