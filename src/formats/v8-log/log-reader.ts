import type { Deopt, ThreadInfo } from '../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import { CodeLog } from './code-log';
import { DAMAGED_RECORD, type LogRecord } from './log-record';
import type { NativeSymbols } from './native-symbols';
import { readDeopt } from './read-deopt';
import { RecordSplitter } from './record-splitter';
import { TickReader, type TickClock } from './tick-reader';

/** V8 logs many kinds of record that say nothing about time, and they all look like this. */
const RECORD_KIND = /^[a-z][\w-]*$/i;

/** Reads one thread's log, in as many pieces as it comes in. */
export class LogReader {
  readonly log: CodeLog;
  readonly splitter = new RecordSplitter((record) => this.readRecord(record));
  hasDeopts = false;
  private readonly clock: TickClock;
  private ticks: TickReader;
  private deopts: Omit<Deopt, 'thread'>[] = [];
  private thread: ThreadBuilder | undefined;

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly symbols: NativeSymbols,
    /** When the thread started, in milliseconds on the run's clock. */
    origin: number,
  ) {
    this.log = new CodeLog(builder);
    this.clock = { origin, interval: 1 };
    this.ticks = this.newTickReader();
  }

  get hasSamples(): boolean {
    return this.ticks.samples.length > 0;
  }

  get interpretedShare(): number {
    return this.ticks.interpretedCount / this.ticks.samples.length;
  }

  get endTime(): number {
    return this.ticks.samples.endTime ?? 0;
  }

  waitUntil(time: number): void {
    this.ticks.waitUntil(time);
  }

  /** Makes all that was read so far a thread of the profile. Call it again after reading more. */
  async publish(info: ThreadInfo): Promise<void> {
    if (!this.hasSamples && !this.thread) {
      return;
    }
    await this.ticks.entryPoints.resolve();
    const thread = (this.thread ??= this.builder.addThread(info));
    thread.info = info;
    thread.samples = this.ticks.samples;
    for (const deopt of this.deopts.splice(0)) {
      const time = this.clock.origin + deopt.time;
      this.builder.deopts.push({ ...deopt, time, thread: thread.index });
    }
  }

  private readRecord(record: LogRecord): void {
    if (this.log.mark?.isLauncher) {
      return;
    }
    if (record.skipIf('tick')) {
      this.ticks.read(record);
      return;
    }
    const kind = record.text().trimStart(); // Of a byte order mark.
    if (kind === 'code-deopt') {
      this.hasDeopts = true;
      const deopt = readDeopt(record, this.log.codes, this.builder);
      if (deopt) {
        this.deopts.push(deopt);
      }
    } else if (kind === 'profiler') {
      this.readInterval(record);
    } else if (!this.readCode(kind, record) && !RECORD_KIND.test(kind)) {
      throw DAMAGED_RECORD;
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

  private readInterval(record: LogRecord): void {
    if (record.skipIf('begin')) {
      const microseconds = record.integer();
      this.clock.interval = Math.max(microseconds, 1) / 1000;
      this.builder.run.intervalMicroseconds ??= microseconds;
    }
  }

  private newTickReader(): TickReader {
    return new TickReader(this.builder, this.log, this.clock, this.symbols);
  }
}

/** No warning, or one. */
export function damageWarnings(logName: string, damagedRecords: number): string[] {
  const records = damagedRecords === 1 ? 'record was' : 'records were';
  return damagedRecords > 0 ? [`${damagedRecords} damaged ${records} skipped in ${logName}.`] : [];
}
