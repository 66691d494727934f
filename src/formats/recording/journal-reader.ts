import { createReadStream } from 'node:fs';
import type { ScriptIndex } from '../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import { addPlaceholder } from '../placeholders';
import { addV8Profile } from '../v8/add-v8-profile';
import type { ChunkEntry, JournalEntry, ProcessFacts, ScriptEntry } from './journal';
import { unpackProfile } from './packed-profile';

const NEWLINE = 0x0a;
const BLOCK_BYTES = 1 << 20;
const LONGEST_UNMARKED_PAUSE_MS = 2;

/** Follows one process's journal, and adds what is new in it to a builder. */
export class JournalReader {
  process: ProcessFacts | undefined;
  /** False for a process that still runs or was killed. */
  hasEnded = false;
  /** Where the first line that has not been read whole begins. */
  private offset = 0;
  private readonly threadNames = new Map<number, string>();
  private readonly threads = new Map<number, ThreadBuilder>();
  private readonly scripts = new Map<string, ScriptIndex>();

  constructor(
    private readonly path: string,
    private readonly builder: ProfileBuilder,
  ) {}

  async readNewEntries(signal?: AbortSignal): Promise<void> {
    const options = { start: this.offset, highWaterMark: BLOCK_BYTES, signal };
    let pieces: Buffer[] = [];
    for await (let block of createReadStream(this.path, options) as AsyncIterable<Buffer>) {
      for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE)) {
        const line = Buffer.concat([...pieces, block.subarray(0, end)]);
        this.addLine(line.toString());
        this.offset += line.length + 1;
        pieces = [];
        block = block.subarray(end + 1);
      }
      pieces.push(block);
    }
  }

  private addLine(line: string): void {
    try {
      this.addEntry(JSON.parse(line) as JournalEntry);
    } catch {
      this.builder.warn('A damaged part of the recording was left out.');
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
        this.threadNames.set(entry.thread, entry.name);
        break;
      case 'script':
        this.addScript(entry);
        break;
      case 'chunk':
        this.addChunk(entry);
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
    const standIn = this.scripts.get(key);
    if (standIn === undefined) {
      const isNameless = url === '' && text === undefined;
      this.scripts.set(
        key,
        isNameless ? builder.addDistinctScript(script) : builder.addScript(script),
      );
    } else if (builder.scripts[standIn].text === undefined) {
      builder.scripts[standIn] = script;
    }
  }

  /** A script whose entry is yet to come is Node's or a dependency's, and its URL identifies it. */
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
    const chunk = unpackProfile(profile);
    this.addPause(list, profile.startTime / 1000);
    addV8Profile(chunk, builder, list, {
      scriptOf: (scriptId, url) => this.scriptOf(id, scriptId, url),
      shareStacks: true,
    });
  }

  /** The program stands still while V8 hands over a chunk. No line is to blame for that time. */
  private addPause(list: SampleList, nextStartTime: number): void {
    if (list.endTime !== undefined && nextStartTime - list.endTime > LONGEST_UNMARKED_PAUSE_MS) {
      list.add(addPlaceholder(this.builder, '(idle)'), list.endTime);
    }
  }

  /** A thread joins the run with its first sample. */
  private threadOf(id: number): ThreadBuilder {
    const thread =
      this.threads.get(id) ??
      this.builder.addThread({
        name: this.threadNames.get(id) ?? `worker ${id}`,
        process: this.process?.name,
        pid: this.process?.pid,
      });
    this.threads.set(id, thread);
    return thread;
  }
}
