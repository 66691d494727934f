import type { ScriptIndex } from '../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import { AppendedLines } from '../io/appended-lines';
import { addPlaceholder } from '../placeholders';
import { addV8Profile, CPU_PROFILE_KNOWLEDGE } from '../v8/add-v8-profile';
import { MAIN_THREAD } from './journal';
import type { ChunkEntry, JournalEntry, ProcessFacts, ScriptEntry, ThreadFacts } from './journal';
import { ThreadHeap } from './memory/thread-heap';
import { unpackProfile } from './packed-profile';

const LONGEST_UNMARKED_PAUSE_MS = 2;

/** The processes of a machine share V8's clock, so one offset keeps them exactly in step. */
export interface SharedClock {
  offsetMicroseconds?: number;
}

/** Follows one process's journal, and adds what is new in it to a builder. */
export class JournalReader {
  process: ProcessFacts | undefined;
  /** False for a process that still runs or was killed. */
  hasEnded = false;
  /** In a memory run, by Node's `threadId`. */
  readonly heaps = new Map<number, ThreadHeap>();
  private readonly lines: AppendedLines;
  private readonly threadFacts = new Map<number, ThreadFacts>();
  private readonly threads = new Map<number, ThreadBuilder>();
  private readonly scripts = new Map<string, ScriptIndex>();

  constructor(
    path: string,
    private readonly builder: ProfileBuilder,
    private readonly clock: SharedClock,
  ) {
    this.lines = new AppendedLines(path);
  }

  /** Whether all its samples are still in the process, or have died with it. */
  get isHeldBack(): boolean {
    // A process without an entry module is a `node -e` helper, such as the watchdog that c8 starts
    // and kills. Its samples are not worth a warning.
    const holds = this.process?.holdsSamples === true && this.process.entry !== undefined;
    return holds && !this.hasEnded && !this.threads.has(MAIN_THREAD);
  }

  readNewEntries(signal?: AbortSignal): Promise<void> {
    return this.lines.readNew((line) => this.addLine(line), signal);
  }

  private addLine(line: string): void {
    try {
      this.addEntry(JSON.parse(line) as JournalEntry);
    } catch {
      this.builder.warnOfLoss('A damaged part of the recording was left out.');
    }
  }

  private addEntry(entry: JournalEntry): void {
    switch (entry.type) {
      case 'process':
        this.process = entry;
        this.builder.run.nodeVersion ??= entry.nodeVersion;
        this.builder.run.nodeFlags ??= entry.nodeFlags;
        break;
      case 'thread':
        this.threadFacts.set(entry.thread, entry);
        break;
      case 'clock':
        this.clock.offsetMicroseconds ??= entry.offsetMicroseconds;
        break;
      case 'script':
        this.addScript(entry);
        break;
      case 'chunk':
        this.addChunk(entry);
        break;
      case 'heap':
        this.heapOf(entry.thread).add(entry);
        break;
      case 'memory':
        this.heapOf(entry.thread).addMemoryUse(entry.use);
        break;
      case 'warning':
        this.builder.warn(entry.sentence);
        break;
      case 'end':
        this.hasEnded = true;
        break;
    }
  }

  private addScript({ thread, scriptId, url, text, sourceMapUrl }: ScriptEntry): void {
    const { builder } = this;
    const script = { url, text, sourceMapUrl };
    const key = `${thread}:${scriptId}`;
    const known = this.scripts.get(key);
    if (known === undefined) {
      // Without a text, two versions of a file or two evals cannot be told to be the same.
      this.scripts.set(key, text ? builder.addScript(script) : builder.addDistinctScript(script));
    } else if (text !== undefined) {
      builder.scripts[known] = script;
    }
  }

  /** A script with no journal entry yet is Node's or a dependency's, and its URL identifies it. */
  private scriptOf(thread: number, scriptId: string, url: string): ScriptIndex {
    const { builder } = this;
    const key = `${thread}:${scriptId}`;
    let script = this.scripts.get(key);
    if (script === undefined && url === '') {
      script = builder.addDistinctScript({ url });
    } else if (script === undefined) {
      const namesake = builder.scripts.find((other) => other.url === url);
      script = builder.addScript(namesake ?? { url });
    }
    this.scripts.set(key, script);
    return script;
  }

  private addChunk({ thread: id, region, profile }: ChunkEntry): void {
    const { builder } = this;
    if (profile.samples.length === 0) {
      return;
    }
    const thread = this.threadOf(id);
    const list = region === undefined ? thread.samples : builder.addRegion(region, thread.index);
    const { offsetMicroseconds = 0 } = this.clock;
    const startTime = profile.startTime + offsetMicroseconds;
    const endTime = profile.endTime + offsetMicroseconds;
    const chunk = unpackProfile({ ...profile, startTime, endTime });
    this.addPause(list, startTime / 1000);
    addV8Profile(chunk, builder, list, {
      scriptOf: (scriptId, url) => this.scriptOf(id, scriptId, url),
      shareStacks: true,
    });
  }

  /** The program stands still while V8 hands over a chunk. No line is to blame for that time. */
  private addPause(list: SampleList, nextStartTime: number): void {
    if (list.endTime !== undefined && nextStartTime - list.endTime > LONGEST_UNMARKED_PAUSE_MS) {
      list.count.set(list.add(addPlaceholder(this.builder, '(not sampled)'), list.endTime), 0);
    }
  }

  private heapOf(id: number): ThreadHeap {
    const scriptOf = (scriptId: string, url: string): ScriptIndex =>
      this.scriptOf(id, scriptId, url);
    const heap = this.heaps.get(id) ?? new ThreadHeap(this.builder, this.threadOf(id), scriptOf);
    this.heaps.set(id, heap);
    return heap;
  }

  /** A thread joins the run with its first sample. */
  private threadOf(id: number): ThreadBuilder {
    const { process } = this;
    const facts = this.threadFacts.get(id);
    const thread =
      this.threads.get(id) ??
      this.builder.addThread(
        {
          name: facts?.name ?? `worker ${id}`,
          process: process?.name,
          pid: process?.pid,
          entry: id === MAIN_THREAD ? process?.entry : facts?.entry,
          nodeVersion: process?.nodeVersion,
          nodeFlags: process?.nodeFlags,
        },
        CPU_PROFILE_KNOWLEDGE,
      );
    this.threads.set(id, thread);
    return thread;
  }
}
