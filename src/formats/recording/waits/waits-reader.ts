import { knowledge } from '../../../model/measurements';
import { NONE, type MetricIndex } from '../../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../../model/profile-builder';
import type { SampleList } from '../../../model/sample-list';
import { WaitList, WAITS_METRIC } from '../../../model/waits';
import type { ProbeReader } from '../probe-readers';
import { ThreadFiles, type ThreadFileReader } from '../thread-files';
import { HookTime } from './hook-time';
import { WaitPlaces } from './wait-places';
import { loadWarning, missedWarning, type Load } from './wait-warnings';
import { WAITS_SUFFIX, type EndedWait, type OpenWait, type WaitsEntry } from './waits-journal';

const WAITS_KNOWLEDGE = knowledge({ positions: 'every-frame', stacks: false });

/** Gives each thread a track of its waits, and makes them what the run shows first. */
export function openWaitsReader(folder: string, builder: ProfileBuilder): ProbeReader {
  const metric = builder.addMetric(WAITS_METRIC);
  const hookTime = new HookTime(builder);
  const readerFor = (thread: ThreadBuilder): WaitsReader =>
    new WaitsReader(builder, thread, metric, hookTime);
  const files = new ThreadFiles(folder, WAITS_SUFFIX, builder, readerFor);
  let warning: string | undefined;
  return {
    async catchUp(progress) {
      await files.catchUp(progress);
      const missed = builder.threads.filter((thread) => !files.has(thread)).map(({ info }) => info);
      warning = builder.replaceWarning(warning, missedWarning(missed));
    },
  };
}

/** Reads one thread's journal of waits. */
class WaitsReader implements ThreadFileReader {
  private readonly samples: SampleList;
  private readonly waits = new WaitList();
  private readonly places: WaitPlaces;
  private readonly load: Load = {};
  private warning: string | undefined;
  /** By id. Each has its row already, which its end then corrects. */
  private readonly open = new Map<number, { row: number; wait: OpenWait }>();
  private readonly callNumbers = new Map<number, number>();
  private origin = 0;
  /** When the thread last wrote, and how long its loop had been idle by then. */
  private last = { at: 0, idle: 0 };

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly thread: ThreadBuilder,
    private readonly metric: MetricIndex,
    private readonly hookTime: HookTime,
  ) {
    this.samples = builder.addTrack(thread.index, WAITS_KNOWLEDGE);
    this.samples.waits = this.waits;
    this.samples.valuesOf(metric);
    this.places = new WaitPlaces(builder, this.samples);
  }

  addLine(line: string): void {
    const entry = JSON.parse(line) as WaitsEntry;
    switch (entry.type) {
      case 'clock':
        this.origin = entry.origin;
        break;
      case 'file':
        this.places.addFile(entry.text);
        break;
      case 'site':
        this.places.addSite(entry);
        break;
      case 'waits':
        checkNumbers([[entry.at, entry.idle], ...entry.open, ...entry.ended]);
        this.last = { at: entry.at, idle: entry.idle };
        entry.ended.forEach((wait) => this.addEnded(wait));
        entry.open.forEach((wait) => this.open.set(wait[0], { row: this.addRow(wait), wait }));
        break;
      case 'sampled':
        this.load.sampled = entry;
        break;
      case 'busy':
        this.load.promisesPerSecond = entry.promisesPerSecond;
        break;
    }
  }

  publish(): void {
    const { thread, load, builder } = this;
    this.places.placeOnScripts();
    this.extendOpenWaits();
    this.hookTime.setApart(thread.samples);
    if (load.sampled) {
      thread.info = { ...thread.info, waitsSampledSince: this.timeOf(load.sampled.since) };
    }
    this.warning = builder.replaceWarning(this.warning, loadWarning(thread.info, load));
  }

  private addRow([, site, call, start]: OpenWait | EndedWait): number {
    const row = this.places.addRow(site, this.timeOf(start));
    this.setValues(row, 0, 0, 1);
    this.waits.call.set(row, this.numberOfCall(call));
    this.waits.innerCall.set(row, NONE);
    this.waits.isOpen.set(row, 1);
    return row;
  }

  private addEnded(wait: EndedWait): void {
    const [id, , , , , duration, idle, weight, innerCall, inner] = wait;
    const row = this.open.get(id)?.row ?? this.addRow(wait);
    this.open.delete(id);
    this.setValues(row, duration / 1000, idle / 1000, weight);
    this.waits.isOpen.set(row, 0);
    // A call that never waited has no number, and its short time is the awaiting line's own.
    const innerNumber = this.callNumbers.get(innerCall);
    if (innerNumber !== undefined) {
      this.waits.innerCall.set(row, innerNumber);
      this.waits.inner.set(row, Math.min(inner, duration) / 1000);
    }
  }

  /** A thread that is blocked writes nothing, but its time samples show that it lives. */
  private extendOpenWaits(): void {
    const end = Math.max(this.timeOf(this.last.at), this.thread.samples.endTime ?? 0);
    for (const { row, wait } of this.open.values()) {
      const [, , , start, idleBefore] = wait;
      this.setValues(row, end - this.timeOf(start), (this.last.idle - idleBefore) / 1000, 1);
    }
    this.samples.endTime = end;
  }

  private setValues(row: number, duration: number, idle: number, count: number): void {
    this.samples.count.set(row, count);
    this.samples.valuesOf(this.metric).set(row, count * duration);
    this.waits.duration.set(row, duration);
    this.waits.idle.set(row, Math.max(0, Math.min(idle, duration)));
  }

  private numberOfCall(id: number): number {
    const number = this.callNumbers.get(id) ?? this.callNumbers.size;
    this.callNumbers.set(id, number);
    return number;
  }

  private timeOf(microseconds: number): number {
    return this.origin + microseconds / 1000;
  }
}

function checkNumbers(lists: number[][]): void {
  if (!lists.every((list) => list.every((value) => Number.isFinite(value) && value >= 0))) {
    throw new TypeError('Not an entry.');
  }
}
