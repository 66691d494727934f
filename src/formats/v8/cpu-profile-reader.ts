import type { Column, NumberArray } from '../../model/column';
import * as Byte from '../json/byte';
import { integerRunTaker } from '../json/integer-run';
import type { JsonStream } from '../json/json-stream';
import { ObjectCache } from '../json/object-cache';
import { checkSampleCount } from '../limits';
import { readHeadTree } from './head-tree';
import { NodeReader } from './node-reader';
import { PlainNodeReader } from './plain-nodes';
import { EXPORT_KEY, V8Profile } from './v8-profile';

const CACHE_BITS = 16;
const MICROSECONDS_PER_SECOND = 1e6;

/** Reads the members of a `.cpuprofile`, in any order. */
export class CpuProfileReader {
  private readonly profile = new V8Profile();
  private hasHead = false;
  private hasTimestamps = false;
  private isWithinSamples = false;

  constructor(private readonly stream: JsonStream) {}

  /** Tells whether the member is one of this format. If not, its value is still to be read. */
  async readMember(key: string, firstByte: number): Promise<boolean> {
    // These keys are not in the standard format, so another tool may use them for something else.
    if ((key === 'lines' || key === 'columns') && firstByte !== Byte.OPEN_BRACKET) {
      return false;
    }
    const { stream, profile } = this;
    const json = stream.scanner;
    switch (key) {
      case 'nodes': {
        const callFrames = new ObjectCache(CACHE_BITS);
        const nodes = new NodeReader(json, profile, callFrames);
        const plainNodes = new PlainNodeReader(json, profile, callFrames);
        profile.clearNodes();
        await stream.elements(() => {
          nodes.readNode();
          plainNodes.takeNodes();
        });
        return true;
      }
      case 'head':
        this.hasHead = true;
        await stream.step(() => readHeadTree(json, profile));
        return true;
      case 'samples':
        this.isWithinSamples = true;
        await this.readNumbers(profile.sampleNodeId, () => json.integer());
        this.isWithinSamples = false;
        return true;
      case 'timeDeltas':
      case 'timestamps':
        this.hasTimestamps = key === 'timestamps';
        await this.readNumbers(profile.timeDelta, () => json.number());
        return true;
      case 'lines':
        await this.readNumbers(profile.sampleLine, () => json.optionalInteger(0));
        return true;
      case 'columns':
        await this.readNumbers(profile.sampleColumn, () => json.optionalInteger(0));
        return true;
      case 'startTime':
      case 'endTime':
        profile[key] = await stream.step(() => (json.takeNull() ? undefined : json.number()));
        return true;
      case EXPORT_KEY:
        profile.isExport = true;
        await stream.step(() => json.skipValue());
        return true;
      default:
        return false;
    }
  }

  /** What has been read, which is less than all if the file was damaged. */
  finish(): V8Profile {
    const { profile } = this;
    if (this.isWithinSamples && profile.hits > 0) {
      // The file ends inside `samples`. Those read cover only the start of the run, so drop them
      // and use the nodes' hit counts, which cover all of it.
      profile.sampleNodeId.length = 0;
    }
    if (this.hasHead && (this.hasTimestamps || profile.timeDelta.length === 0)) {
      profile.startTime &&= profile.startTime * MICROSECONDS_PER_SECOND;
      profile.endTime &&= profile.endTime * MICROSECONDS_PER_SECOND;
    }
    if (this.hasTimestamps && profile.timeDelta.length > 0) {
      // Start at the first timestamp: the old format's `startTime` may be rounded to a whole
      // second.
      profile.startTime = turnIntoDeltas(profile.timeDelta.toArray());
    }
    return profile;
  }

  private readNumbers(column: Column<NumberArray>, readNumber: () => number): Promise<void> {
    const takeIntegerRun = integerRunTaker(this.stream.scanner);
    column.length = 0;
    return this.stream.elements(() => {
      column.push(readNumber());
      takeIntegerRun(column);
      checkSampleCount(column.length);
    });
  }
}

/** Gives the first time, from which the deltas then count. */
function turnIntoDeltas(times: Float64Array): number {
  const [first] = times;
  for (let row = times.length - 1; row > 0; row--) {
    times[row] -= times[row - 1];
  }
  times[0] = 0;
  return first;
}
