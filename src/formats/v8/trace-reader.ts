import type { Thread } from '../../model/profile';
import * as Byte from '../json/byte';
import type { JsonScanner } from '../json/json-scanner';
import { KeySet } from '../json/key-set';
import { TracedProfile } from './traced-profile';
import type { V8Profile } from './v8-profile';

export interface ThreadProfile {
  info: Thread;
  profile: V8Profile;
}

const EVENT_MEMBERS = ['name', 'args', 'id', 'id2', 'pid', 'tid', 'ts', 'ph'] as const;
const EVENT_KEYS = new KeySet([...EVENT_MEMBERS]);

/** Where in the window each member of an event starts. */
type EventMembers = Partial<Record<(typeof EVENT_MEMBERS)[number], number>>;

/** Picks the CPU profiles out of a Chrome trace's events. */
export class TraceReader {
  hasEvents = false;
  private readonly profiles = new Map<string, TracedProfile>();
  private readonly processNames = new Map<number, string>();
  private readonly threadNames = new Map<string, string>();

  constructor(private readonly json: JsonScanner) {}

  /** An event's name may come last, so it is skimmed first, and read only if it matters. */
  readEvent(): void {
    const { json } = this;
    const members = this.skimEvent();
    const end = json.position;
    this.hasEvents ||= members.ph !== undefined;
    if (members.name !== undefined && members.args !== undefined) {
      json.position = members.name;
      this.readNamedEvent(json.peek() === Byte.QUOTE ? json.string() : '', members, members.args);
      json.position = end;
    }
  }

  finish(warn: (sentence: string) => void): ThreadProfile[] {
    const traced = [...this.profiles.values()];
    if (traced.some(({ hasUnevenChunk }) => hasUnevenChunk)) {
      warn('Some samples in the trace have no time, so times after them may be too early.');
    }
    const overlapped = findOverlapped(traced);
    if (overlapped.size > 0) {
      warn('The trace profiles a thread twice at once; only the longer profile is shown.');
    }
    return traced
      .filter((profile) => !overlapped.has(profile))
      .map((profile) => ({ info: this.threadOf(profile), profile: profile.finish() }));
  }

  private threadOf({ pid, tid }: TracedProfile): Thread {
    const name = this.threadNames.get(`${pid}:${tid}`) ?? `thread ${tid}`;
    return { name, process: this.processNames.get(pid), pid };
  }

  private skimEvent(): EventMembers {
    const { json } = this;
    const members: EventMembers = {};
    for (let more = json.enterObject(); more; more = json.nextMember()) {
      const key = json.keyIn(EVENT_KEYS);
      if (key !== undefined) {
        members[key] = json.position;
      }
      json.skipValue();
    }
    return members;
  }

  private readNamedEvent(name: string, members: EventMembers, args: number): void {
    if (!/^(Profile|ProfileChunk|CpuProfile|process_name|thread_name)$/.test(name)) {
      return;
    }
    const [pid, tid, time] = [members.pid, members.tid, members.ts].map(
      (position) => Number(this.scalarAt(position)) || 0,
    );
    if (name === 'process_name') {
      this.processNames.set(pid, this.memberAt(args, 'name'));
    } else if (name === 'thread_name') {
      this.threadNames.set(`${pid}:${tid}`, this.memberAt(args, 'name'));
    } else {
      const id = name === 'CpuProfile' ? `whole ${this.profiles.size}` : this.idOf(members);
      const traced = this.profiles.get(`${pid}:${id}`) ?? new TracedProfile(this.json, pid, tid);
      this.profiles.set(`${pid}:${id}`, traced);
      if (name === 'Profile') {
        // Chunks come from the profiler's own thread; only this event names the profiled one.
        traced.tid = tid;
      }
      this.json.position = args;
      traced.readPart(time);
    }
  }

  private idOf({ id, id2 }: EventMembers): string {
    return id2 === undefined ? this.scalarAt(id) : this.memberAt(id2, 'local');
  }

  private scalarAt(position: number | undefined): string {
    if (position === undefined) {
      return '';
    }
    this.json.position = position;
    return this.json.stringOrNumber();
  }

  private memberAt(position: number, wanted: string): string {
    const { json } = this;
    json.position = position;
    for (let more = json.enterObject(); more; more = json.nextMember()) {
      if (json.key() === wanted) {
        return json.stringOrNumber();
      }
      json.skipValue();
    }
    return '';
  }
}

/** Tracing and the inspector can both profile a thread, which would count its time twice. */
function findOverlapped(profiles: TracedProfile[]): Set<TracedProfile> {
  const spans = profiles.map((profile) => ({ profile, ...profile.timeSpan() }));
  const latestOfThread = new Map<string, (typeof spans)[number]>();
  const overlapped = new Set<TracedProfile>();
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const thread = `${span.profile.pid}:${span.profile.tid}`;
    const latest = latestOfThread.get(thread);
    if (latest && span.start < latest.end) {
      const isLonger = span.end - span.start > latest.end - latest.start;
      overlapped.add(isLonger ? latest.profile : span.profile);
    }
    if (!overlapped.has(span.profile)) {
      latestOfThread.set(thread, span);
    }
  }
  return overlapped;
}
