import type { Column, NumberArray } from '../../model/column';
import type { JsonScanner } from '../json/json-scanner';
import { ObjectCache } from '../json/object-cache';
import { checkSampleCount } from '../limits';
import { NodeReader } from './node-reader';
import { V8Profile } from './v8-profile';

/** Small, as a trace may have very many profiles. */
const CACHE_BITS = 10;

interface Chunk {
  writtenAt: number;
  firstSample: number;
  endSample: number;
}

/** One profile of a trace, gathered from the events that carry its parts. */
export class TracedProfile {
  /** Whether some event had more or fewer times than samples. */
  hasUnevenChunk = false;
  private readonly profile = new V8Profile();
  private readonly nodes: NodeReader;
  private readonly chunks: Chunk[] = [];

  constructor(
    private readonly json: JsonScanner,
    readonly pid: number,
    public tid: number,
  ) {
    this.nodes = new NodeReader(json, this.profile, new ObjectCache(CACHE_BITS));
  }

  /** Reads an event's `args`. */
  readPart(writtenAt: number): void {
    const { sampleNodeId, timeDelta, sampleLine, sampleColumn } = this.profile;
    const firstSample = sampleNodeId.length;
    this.readMembers();
    // The `Profile` event has the real start, but a trace may lack it. Until then, use this event's
    // time.
    this.profile.startTime ??= writtenAt;
    const endSample = sampleNodeId.length;
    checkSampleCount(endSample);
    this.hasUnevenChunk ||= timeDelta.length !== endSample;
    for (const column of [timeDelta, sampleLine, sampleColumn]) {
      column.length = Math.min(column.length, endSample);
    }
    this.chunks.push({ writtenAt, firstSample, endSample });
  }

  timeSpan(): { start: number; end: number } {
    const { startTime: start = 0, timeDelta } = this.profile;
    return { start, end: timeDelta.toArray().reduce((time, delta) => time + delta, start) };
  }

  finish(): V8Profile {
    const { profile } = this;
    // Several threads write a profile's chunks, and a trace lists events thread by thread.
    const chunks = this.chunks.toSorted((a, b) => a.writtenAt - b.writtenAt);
    const { sampleNodeId, timeDelta, sampleLine, sampleColumn } = profile;
    for (const column of [sampleNodeId, timeDelta, sampleLine, sampleColumn]) {
      if (column.length > 0) {
        putInOrder(column.toArray(sampleNodeId.length), chunks);
      }
    }
    return profile;
  }

  /** Versions of V8 differ in which of `args`, `data` and `cpuProfile` holds which member. */
  private readMembers(): void {
    const { json, profile } = this;
    const firstSample = profile.sampleNodeId.length;
    for (let depth = json.enterObject() ? 1 : 0; depth > 0;) {
      const key = json.key();
      if (key !== 'data' && key !== 'cpuProfile') {
        this.readMember(key, firstSample);
      } else if (json.enterObject()) {
        depth++;
        continue;
      }
      while (depth > 0 && !json.nextMember()) {
        depth--;
      }
    }
  }

  private readMember(key: string, firstSample: number): void {
    const { json, profile } = this;
    switch (key) {
      case 'nodes':
        for (let more = json.enterArray(); more; more = json.nextElement()) {
          this.nodes.readNode();
        }
        return;
      case 'samples':
        return this.readNumbers(profile.sampleNodeId, firstSample, () => json.integer());
      case 'timeDeltas':
        return this.readNumbers(profile.timeDelta, firstSample, () => json.number());
      case 'lines':
        return this.readNumbers(profile.sampleLine, firstSample, () => json.optionalInteger(0));
      case 'columns':
        return this.readNumbers(profile.sampleColumn, firstSample, () => json.optionalInteger(0));
      case 'startTime':
      case 'endTime':
        profile[key] = json.number();
        return;
      default:
        json.skipValue();
    }
  }

  /** A chunk in which no sample has a line has no `lines`, so rows are set, not pushed. */
  private readNumbers(column: Column<NumberArray>, row: number, readNumber: () => number): void {
    for (let more = this.json.enterArray(); more; more = this.json.nextElement()) {
      column.set(row++, readNumber());
    }
  }
}

function putInOrder(values: NumberArray, chunks: Chunk[]): void {
  const original = values.slice();
  let row = 0;
  for (const { firstSample, endSample } of chunks) {
    values.set(original.subarray(firstSample, endSample), row);
    row += endSample - firstSample;
  }
}
