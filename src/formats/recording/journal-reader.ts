import { createReadStream } from 'node:fs';
import type { ScriptIndex } from '../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import { addCpuProfile } from '../v8/add-cpu-profile';
import type { ChunkEntry, JournalEntry, ProcessFacts, ScriptEntry } from './journal';

const NEWLINE = 0x0a;
const BLOCK_BYTES = 1 << 20;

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
    this.scripts.set(`${thread}:${scriptId}`, this.builder.addScript({ url, text, sourceMapUrl }));
  }

  private addChunk({ thread: id, region, profile }: ChunkEntry): void {
    if (!profile.samples?.length && region === undefined) {
      return;
    }
    const { builder } = this;
    const thread = this.threadOf(id);
    const list = region === undefined ? thread.samples : builder.addRegion(region, thread.index);
    addCpuProfile(
      profile,
      builder,
      list,
      (scriptId, url) => this.scripts.get(`${id}:${scriptId}`) ?? builder.addScript({ url }),
    );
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
