import type { CodeTracker } from '../../../formats/v8-log/code/code-tracker';
import type { Placement } from '../../../formats/v8-log/code/address-map';
import { NONE, type CodeIndex, type MetricIndex } from '../../../model/profile';
import { knowledge } from '../../../model/measurements';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { SampleList } from '../../../model/sample-list';
import type { CodeBytes } from './code-keeper';
import { MappedFiles } from './mapped-files';
import type { PerfSample } from './perf-script';
import { JavaScriptThread, placeOfHelper } from './sample-places';

const PERF_KNOWLEDGE = knowledge({ positions: 'every-frame' });

export interface ThreadLog {
  log: CodeTracker;
  /** Milliseconds since 1970. */
  startedAt: number;
}

interface SampledThread {
  name: string;
  /** Absent if it runs no JavaScript. */
  code?: JavaScriptThread;
  /** Earlier samples are of Node's start-up. */
  since: number;
  samples?: SampleList;
}

type Mark = NonNullable<CodeTracker['mark']>;

/** The threads of one Node process. They and their code enter the profile when first sampled. */
export class SampledProcess {
  readonly files = new MappedFiles();
  private readonly threads = new Map<number, SampledThread>();
  /** Workers that were given an environment of their own, and so never said which thread they are. */
  private readonly unmarked: SampledThread[] = [];
  private readonly helpers: SampledThread;
  private readonly codes = new Map<Placement, CodeIndex>();

  /** `mark` is the main thread's, whose log comes first. */
  constructor(
    private readonly builder: ProfileBuilder,
    private readonly mark: Mark,
    logs: ThreadLog[],
    private readonly codeBytes: CodeBytes | undefined,
  ) {
    this.helpers = { name: 'helper threads', since: mark.monotonicTime };
    for (const { log, startedAt } of logs) {
      const origin = log.mark ? originOf(log.mark) : originOf(mark) + startedAt - logs[0].startedAt;
      const code = new JavaScriptThread(builder, log, origin, this.files);
      if (log.mark?.tid === undefined) {
        this.unmarked.push({ name: 'worker', code, since: origin });
      } else {
        const { tid, name, monotonicTime } = log.mark;
        this.threads.set(tid, { name, code, since: monotonicTime });
      }
    }
  }

  add(sample: PerfSample, metric: MetricIndex, value: number): void {
    const thread = this.threadOf(sample);
    if (sample.time < thread.since) {
      return;
    }
    thread.samples ??= this.addThread(thread.name);
    const { samples } = thread;
    const place = thread.code?.placeOf(sample) ?? placeOfHelper(sample, this.builder);
    const row = samples.add(place.stack, sample.time);
    samples.valuesOf(metric).set(row, value);
    if (place.entryPoint !== undefined) {
      samples.entryPoint.set(row, place.entryPoint);
    }
    if (place.running) {
      const code = this.codes.get(place.running) ?? this.addCode(place.running, sample.time);
      this.codes.set(place.running, code);
      samples.code.set(row, code);
      samples.codeOffset.set(row, sample.frames[0].address - place.running.start);
    }
  }

  /** A program can end before its first sample. Its main thread then shows that it did run. */
  addUnsampledThread(): void {
    this.addThread(this.mark.name);
  }

  private addThread(name: string): SampleList {
    const info = { name, process: this.mark.process, pid: this.mark.pid };
    return this.builder.addThread(info, PERF_KNOWLEDGE, new SampleList('events')).samples;
  }

  private threadOf(sample: PerfSample): SampledThread {
    const thread =
      this.threads.get(sample.tid) ?? this.unmarked.findLast(({ code }) => code?.ranIn(sample));
    if (thread) {
      this.threads.set(sample.tid, thread);
    }
    return thread ?? this.helpers;
  }

  private addCode({ code, start }: Placement, time: number): CodeIndex {
    // An interpreted function's only machine code is a copy of the interpreter's entry.
    if (code.kind !== 'function' || code.isBytecode) {
      return NONE;
    }
    const bytes = this.codeBytes?.(start, code.size, time);
    if (!bytes) {
      this.builder.warn(
        'Some functions have lines but no assembly, because their machine code could not be kept.',
      );
      return NONE;
    }
    const { func, tier } = code;
    const place = { architecture: process.arch, address: start, bytes, ranges: code.ranges() };
    return this.builder.codes.push({ function: func.index, tier, ...place }) - 1;
  }
}

function originOf(mark: Mark): number {
  return mark.monotonicTime - mark.logTime;
}
