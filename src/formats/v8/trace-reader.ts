import type { ThreadInfo } from '../../model/profile';
import * as Byte from '../json/byte';
import type { JsonScanner } from '../json/json-scanner';
import { TracedProfile } from './traced-profile';
import type { V8Profile } from './v8-profile';

export interface ThreadProfile {
  info: ThreadInfo;
  profile: V8Profile;
}

/** Where in the window each member of an event starts. */
type EventMembers = Partial<Record<'name' | 'args' | 'id' | 'id2' | 'pid' | 'tid' | 'ts', number>>;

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
    if (members.name !== undefined && members.args !== undefined) {
      json.position = members.name;
      this.readNamedEvent(json.peek() === Byte.QUOTE ? json.string() : '', members, members.args);
      json.position = end;
    }
  }

  finish(warn: (sentence: string) => void): ThreadProfile[] {
    const threads = [...this.profiles.values()].map((traced) => {
      if (traced.hasUnevenChunk) {
        warn('Some samples in the trace have no time, so times after them may be too early.');
      }
      const { pid, tid } = traced;
      const name = this.threadNames.get(`${pid}:${tid}`) ?? `thread ${tid}`;
      const profile = traced.finish();
      const info = { name, process: this.processNames.get(pid), pid };
      return { thread: `${pid}:${tid}`, info, profile, ...timeSpan(profile) };
    });
    // Tracing and the inspector can each profile a thread, which would count its time twice.
    const kept = new Map<string, typeof threads>();
    for (const candidate of threads.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
      const others = kept.get(candidate.thread) ?? [];
      if (others.some(({ start, end }) => candidate.start < end && start < candidate.end)) {
        warn('The trace profiles a thread twice at once; only the longer profile is shown.');
      } else {
        kept.set(candidate.thread, [...others, candidate]);
      }
    }
    return threads.filter((thread) => kept.get(thread.thread)?.includes(thread));
  }

  private skimEvent(): EventMembers {
    const { json } = this;
    const members: EventMembers = {};
    for (let more = json.enterObject(); more; more = json.nextMember()) {
      const key = json.key();
      switch (key) {
        case 'name':
        case 'args':
        case 'id':
        case 'id2':
        case 'pid':
        case 'tid':
        case 'ts':
          members[key] = json.position;
          break;
        case 'ph':
          this.hasEvents = true;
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

function timeSpan({ startTime = 0, timeDelta }: V8Profile): { start: number; end: number } {
  const end = timeDelta.toArray().reduce((time, delta) => time + delta, startTime);
  return { start: startTime, end };
}
