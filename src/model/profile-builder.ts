import { FrameTableBuilder, FunctionTableBuilder, StackTableBuilder } from './code-tables';
import { allTracks, knowledgeOfTracks } from './measurements';
import { groupMetrics } from './metric-groups';
import { findPauses, mayHavePauses, PAUSE_NAME, pauseWarning, withPauses } from './pauses';
import {
  FunctionKind,
  NONE,
  TIME_METRIC,
  type Deopt,
  type Knowledge,
  type MachineCode,
  type Measurement,
  type Metric,
  type MetricIndex,
  type Profile,
  type RunInfo,
  type SampleTable,
  type Script,
  type ScriptIndex,
  type StackIndex,
  type Thread,
  type ThreadIndex,
} from './profile';
import { SampleList } from './sample-list';

export interface TrackBuilder {
  knows: Knowledge;
  samples: SampleList;
}

/** A thread and its first track. */
export interface ThreadBuilder extends TrackBuilder {
  index: ThreadIndex;
  info: Thread;
  otherTracks: TrackBuilder[];
}

interface RegionBuilder {
  title: string;
  thread: ThreadIndex;
  samples: SampleList;
}

/**
 * Readers fill this; several may fill one, and their threads then make one run. Tracks that have a
 * metric in common become one measurement, so readers need not know of each other.
 */
export class ProfileBuilder {
  readonly run: RunInfo;
  readonly scripts: Script[] = [];
  readonly capturedFiles = new Map<string, string>();
  readonly functions = new FunctionTableBuilder();
  readonly frames = new FrameTableBuilder();
  readonly stacks = new StackTableBuilder();
  readonly threads: ThreadBuilder[] = [];
  readonly deopts: Deopt[] = [];
  readonly codes: MachineCode[] = [];
  private readonly regions: RegionBuilder[] = [];
  private readonly metrics: Metric[] = [];
  private readonly warnings = new Set<string>();
  private readonly scriptsByUrl = new Map<string, ScriptIndex[]>();

  constructor(origin: RunInfo['origin']) {
    this.run = { origin };
  }

  warn(sentence: string): void {
    this.warnings.add(sentence);
  }

  /** For a warning that a part of the run is missing, which keeps it from passing for a fast one. */
  warnOfLoss(sentence: string): void {
    this.run.cutShort = 'damaged';
    this.warn(sentence);
  }

  /** For a warning whose figures change as a recording goes on. Gives `sentence`. */
  replaceWarning(earlier: string | undefined, sentence: string | undefined): string | undefined {
    if (earlier !== undefined) {
      this.warnings.delete(earlier);
    }
    if (sentence !== undefined) {
      this.warn(sentence);
    }
    return sentence;
  }

  /** Gives the warnings so far, and forgets them. */
  takeWarnings(): string[] {
    const warnings = [...this.warnings];
    this.warnings.clear();
    return warnings;
  }

  /** The same URL and text give the same script, in any process. Another `group` gets its own. */
  addScript(script: Script, group: string = ''): ScriptIndex {
    const key = `${group}\n${script.url}`;
    const namesakes = this.scriptsByUrl.get(key) ?? [];
    const known = namesakes.find((index) => this.scripts[index].text === script.text);
    if (known !== undefined) {
      return known;
    }
    const index = this.addDistinctScript(script);
    namesakes.push(index);
    this.scriptsByUrl.set(key, namesakes);
    return index;
  }

  /** For a script that its URL does not identify, such as one of many `eval`s. */
  addDistinctScript(script: Script): ScriptIndex {
    return this.scripts.push(script) - 1;
  }

  /** Gives the key for `SampleList.valuesOf`. The first metric is the one that a run opens on. */
  addMetric(metric: Metric): MetricIndex {
    const known = this.metrics.findIndex(({ name }) => name === metric.name);
    return known === NONE ? this.metrics.push(metric) - 1 : known;
  }

  addThread(info: Thread, knows: Knowledge, samples: SampleList = new SampleList()): ThreadBuilder {
    const thread = { index: this.threads.length, info, knows, samples, otherTracks: [] };
    this.threads.push(thread);
    return thread;
  }

  /** For a further measurement of a thread, such as its allocations beside its time. */
  addTrack(thread: ThreadIndex, knows: Knowledge): SampleList {
    const samples = new SampleList('events');
    this.threads[thread].otherTracks.push({ knows, samples });
    return samples;
  }

  addRegion(title: string, thread: ThreadIndex): SampleList {
    const samples = new SampleList(this.threads[thread].samples.takenBy);
    this.regions.push({ title, thread, samples });
    return samples;
  }

  /** The profile so far. A live recording goes on adding, and builds again. */
  build(): Profile {
    const lists = [...this.tracks(), ...this.regions].map(({ samples }) => samples);
    const needsTime = this.metrics.length === 0 || lists.some((list) => list.isWeighedByTime);
    const timeMetric = needsTime ? this.addMetric(TIME_METRIC) : NONE;
    const metricsOfLists = lists.map((list) => list.metrics(timeMetric));
    const groups = groupMetrics(this.metrics.length, metricsOfLists);
    const pausesMs: number[] = [];

    const measurements = groups.map((metrics, group): Measurement => {
      // Samples that nothing weighs are still counted, in the first measurement.
      const belongs = ({ samples }: { samples: SampleList }): boolean =>
        samples.isWeighed ? metrics.includes(samples.metrics(timeMetric)[0]) : group === 0;
      const tracks = this.tracks()
        .filter(belongs)
        .map((track) => {
          const { table, pausedMs } = this.finish(track.samples, metrics, timeMetric);
          pausesMs.push(pausedMs);
          return { ...track, samples: table };
        });
      const regions = this.regions.filter(belongs).map((region) => ({
        ...region,
        knows: this.threads[region.thread].knows,
        samples: this.finish(region.samples, metrics, timeMetric).table,
      }));
      return {
        metrics: metrics.map((metric) => this.metrics[metric]),
        knows: knowledgeOfTracks(tracks),
        tracks,
        regions,
      };
    });
    // The longest, not the sum: the threads of a suspended process all miss the same seconds.
    const pausedMs = pausesMs.reduce((most, ms) => Math.max(most, ms), 0);
    return {
      run: { ...this.run },
      hasOriginalPositions: false,
      warnings: [...this.warnings, ...(pausedMs > 0 ? [pauseWarning(pausedMs)] : [])],
      ...this.timeSpan(measurements),
      scripts: this.scripts.slice(),
      capturedFiles: new Map(this.capturedFiles),
      functions: this.functions.toTable(),
      frames: this.frames.toTable(),
      stacks: this.stacks.toTable(),
      threads: this.threads.map(({ info }) => ({ ...info })),
      measurements,
      deopts: this.deopts.slice(),
      codes: this.codes.slice(),
    };
  }

  /** A thread's first track is left out if it is empty and the thread has others. */
  private tracks(): (TrackBuilder & { thread: ThreadIndex })[] {
    return this.threads.flatMap(({ index, knows, samples, otherTracks }) => {
      const first = samples.length > 0 || otherTracks.length === 0 ? [{ knows, samples }] : [];
      return [...first, ...otherTracks].map((track) => ({ ...track, thread: index }));
    });
  }

  /**
   * `pausedMs` is the time to warn of. It is 0 for a sampler that pauses by design, as Bun's does.
   */
  private finish(
    list: SampleList,
    metrics: MetricIndex[],
    timeMetric: MetricIndex,
  ): { table: SampleTable; pausedMs: number } {
    const table = list.toTable(metrics, timeMetric);
    const timeColumn = metrics.indexOf(timeMetric);
    const { skipsWaits, longestMs } = list;
    const durations = mayHavePauses(longestMs, skipsWaits) ? table.values[timeColumn] : null;
    const isIdle = (stack: StackIndex): boolean => this.kindOf(stack) === FunctionKind.Idle;
    const { intervalMicroseconds } = this.run;
    const sampling = { skipsWaits, isIdle, intervalMicroseconds };
    const pauses = durations && findPauses(table.stack, durations, sampling);
    if (!pauses) {
      return { table, pausedMs: 0 };
    }
    const func = this.functions.add({ name: PAUSE_NAME, kind: FunctionKind.Idle });
    return {
      table: withPauses(table, pauses, timeColumn, this.stacks.add(this.frames.add(func))),
      pausedMs: skipsWaits ? 0 : pauses.totalMs,
    };
  }

  private kindOf(stack: StackIndex): FunctionKind {
    return this.functions.kind.get(this.frames.function.get(this.stacks.frame.get(stack)));
  }

  private timeSpan(measurements: Measurement[]): { startTime: number; endTime: number } {
    let startTime = Infinity;
    let endTime = -Infinity;
    for (const { time } of allTracks({ measurements }).map(({ samples }) => samples)) {
      startTime = Math.min(startTime, time?.at(0) ?? Infinity);
      endTime = Math.max(endTime, time?.at(-1) ?? -Infinity);
    }
    for (const { samples } of this.tracks().filter(({ samples }) => samples.time.length > 0)) {
      startTime = Math.min(startTime, samples.startTime ?? Infinity);
      endTime = Math.max(endTime, samples.endTime ?? -Infinity);
    }
    return startTime <= endTime ? { startTime, endTime } : { startTime: 0, endTime: 0 };
  }
}
