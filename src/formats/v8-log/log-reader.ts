import { knowledge } from '../../model/measurements';
import type { Deopt, Knowledge, Thread } from '../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import { CodeTracker } from './code/code-tracker';
import type { LogEvent } from './folder/log-events';
import { DAMAGED_RECORD, type LogRecord } from './records/log-record';
import { cutRegion, hasSamplesIn, LoggedRegions } from './folder/logged-regions';
import type { NativeSymbols } from './native/native-symbols';
import { readDeopt } from './code/read-deopt';
import { RecordSplitter } from './records/record-splitter';
import { parseTick, type TickListener } from './ticks/tick';
import { TickReader, type TickClock } from './ticks/tick-reader';
import { WindowsPace } from './ticks/windows-pace';

/** V8 logs many kinds of record that say nothing about time, and they all look like this. */
const RECORD_KIND = /^[a-z][\w-]*$/i;

/** Of a log that was written with Heatline's flags. */
export const LOG_KNOWLEDGE: Knowledge = knowledge({ positions: 'every-frame', vmStates: true });

/** Reads one thread's log, in as many pieces as it comes in. */
export class LogReader {
  readonly log: CodeTracker;
  readonly splitter = new RecordSplitter((record) => this.readRecord(record));
  readonly regions = new LoggedRegions();
  /** If it is set, it gets the program's ticks, and the thread has no samples. */
  listener: TickListener | undefined;
  hasDeopts = false;
  watchesDeopts = false;
  /** Whether V8 has closed the log, which it does not do on `process.exit`. */
  hasEnded = false;
  private readonly clock: TickClock;
  private ticks: TickReader;
  private deopts: Omit<Deopt, 'thread'>[] = [];
  private expectsMark = false;
  private isFromWindows = false;
  private publishedRegions = 0;
  private thread: ThreadBuilder | undefined;

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly symbols: NativeSymbols,
    /** When the thread started, in milliseconds on the run's clock. */
    origin: number,
  ) {
    this.log = new CodeTracker(builder, (event, time) => this.readEvent(event, time));
    this.clock = { origin, interval: 1, end: Infinity };
    this.ticks = this.newTickReader();
  }

  get hasSamples(): boolean {
    return this.ticks.samples.length > 0;
  }

  get isPublished(): boolean {
    return this.thread !== undefined;
  }

  get interpretedShare(): number {
    return this.ticks.interpretedCount / this.ticks.samples.length;
  }

  get endTime(): number {
    return this.ticks.samples.endTime ?? 0;
  }

  waitUntil(time: number): void {
    this.ticks.waitUntil(Math.min(time, this.clock.end));
  }

  /**
   * Says that a thread mark will come. Ticks before it would be thrown away, so they are skipped.
   */
  expectMark(): void {
    this.expectsMark = true;
  }

  /** For a thread that the inspector has recorded from that time on. */
  ignoreTicksFrom(time: number): void {
    this.clock.end = time;
  }

  /** All the samples so far, with their entry points named. */
  async samples(): Promise<SampleList> {
    await this.ticks.entryPoints.resolve();
    return this.ticks.samples;
  }

  /** Makes all that was read so far a thread of the profile. Call it again after reading more. */
  async publish(info: Thread, knows: Knowledge = LOG_KNOWLEDGE): Promise<void> {
    if (!this.hasSamples && !this.thread) {
      return;
    }
    const samples = await this.samples();
    this.reportRealInterval();
    const thread = (this.thread ??= this.builder.addThread(info, knows));
    thread.info = info;
    thread.samples = samples;
    for (const region of this.regions.ended.slice(this.publishedRegions)) {
      if (hasSamplesIn(samples, region)) {
        cutRegion(samples, region, this.builder.addRegion(region.title, thread.index));
      }
    }
    this.publishedRegions = this.regions.ended.length;
    for (const deopt of this.deopts.splice(0)) {
      const time = this.clock.origin + deopt.time;
      this.builder.deopts.push({ ...deopt, time, thread: thread.index });
    }
  }

  private reportRealInterval(): void {
    const interval = this.clock.pace?.slowerInterval;
    if (interval !== undefined) {
      this.builder.run.intervalMicroseconds = Math.round(interval * 1000);
      this.builder.warn(
        "Windows' timer let V8 sample less often than was asked, so this run has fewer samples " +
          'and a longer interval; the inspector collector keeps the interval there.',
      );
    }
  }

  private readRecord(record: LogRecord): void {
    if (this.log.isStarter) {
      return;
    }
    if (record.skipIf('tick')) {
      this.readTick(record);
      return;
    }
    const kind = record.text().trimStart(); // Of a byte order mark.
    if (kind === 'code-deopt') {
      this.hasDeopts = true;
      const deopt = readDeopt(record, this.log.codes, this.builder);
      if (deopt) {
        this.deopts.push(deopt);
      }
    } else if (kind === 'v8-platform') {
      this.isFromWindows = record.text() === 'windows';
    } else if (kind === 'profiler') {
      this.readProfilerState(record);
    } else if (!this.readCode(kind, record) && !RECORD_KIND.test(kind)) {
      throw DAMAGED_RECORD;
    }
  }

  private readTick(record: LogRecord): void {
    const { listener, log, clock } = this;
    if (listener) {
      const tick = parseTick(record, log.dialect, clock.origin);
      if (log.mark && tick.time < clock.end) {
        listener.onTick(tick);
      }
    } else if (log.mark || !this.expectsMark) {
      this.ticks.read(record);
    }
  }

  private readCode(kind: string, record: LogRecord): boolean {
    const wasMarked = this.log.mark !== undefined;
    const { overwrites } = this.log.codes;
    if (!this.log.read(kind, record)) {
      return false;
    }
    if (this.log.codes.overwrites !== overwrites) {
      this.ticks.stacks.forgetLastTick();
    }
    if (this.log.mark && !wasMarked) {
      // Up to the mark, Node was starting and V8 was listing its code. The program begins here.
      this.ticks = this.newTickReader();
      this.deopts = [];
    }
    return true;
  }

  private readEvent(event: LogEvent, logTime: number): void {
    const time = this.clock.origin + logTime;
    switch (event.type) {
      case 'region-start':
        return this.regions.start(event.id, event.title, time);
      case 'region-end':
        return this.regions.end(event.id, time);
      case 'may-fall-silent':
        this.ticks.silences.push(logTime);
        return;
      case 'false-alarm':
        this.ticks.silences.pop();
        return;
      case 'watching-deopts':
        this.watchesDeopts = true;
        return;
      case 'warning':
        return this.builder.warn(event.sentence);
      case 'ping':
        return;
    }
  }

  private readProfilerState(record: LogRecord): void {
    if (record.skipIf('begin')) {
      const microseconds = record.integer();
      this.clock.interval = Math.max(microseconds, 1) / 1000;
      this.clock.pace = this.isFromWindows ? new WindowsPace(this.clock.interval) : undefined;
      this.builder.run.intervalMicroseconds ??= microseconds;
    } else if (record.skipIf('end')) {
      this.hasEnded = true;
    }
  }

  private newTickReader(): TickReader {
    return new TickReader(this.builder, this.log, this.clock, this.symbols);
  }
}

/** A list with one warning, or an empty one if no record was damaged. */
export function damageWarnings(logName: string, damagedRecords: number): string[] {
  const records = damagedRecords === 1 ? 'record was' : 'records were';
  return damagedRecords > 0 ? [`${damagedRecords} damaged ${records} skipped in ${logName}.`] : [];
}
