import type { Column, NumberArray } from '../../model/column';
import * as Byte from '../json/byte';
import { integerRunTaker } from '../json/integer-run';
import type { JsonStream } from '../json/json-stream';
import { ObjectCache } from '../json/object-cache';
import { checkSampleCount } from '../limits';
import { readHeadTree } from './head-tree';
import { NodeReader } from './node-reader';
import { plainNodeTaker } from './plain-nodes';
import { V8Profile } from './v8-profile';

const CACHE_BITS = 16;
/** The hits say how many samples will follow, but a damaged count must not claim all memory. */
const MOST_SAMPLES_EXPECTED = 20_000_000;
/** On the low side. */
const USUAL_NODE_BYTES = 160;
const MICROSECONDS_PER_SECOND = 1e6;

/** Reads the members of a `.cpuprofile`, in any order. */
export class CpuProfileReader {
  private readonly profile = new V8Profile();
  private hasHead = false;
  private hasTimestamps = false;
  private isWithinSamples = false;
  private readonly takeIntegerRun: (column: Column<NumberArray>) => void;

  constructor(private readonly stream: JsonStream) {
    this.takeIntegerRun = integerRunTaker(stream.scanner);
  }

  /** Tells whether the member is one of this format. If not, its value is still to be read. */
  async readMember(key: string, firstByte: number): Promise<boolean> {
    // These two are extensions, and names that other tools may well use for something else.
    if ((key === 'lines' || key === 'columns') && firstByte !== Byte.OPEN_BRACKET) {
      return false;
    }
    const { stream, profile } = this;
    const json = stream.scanner;
    switch (key) {
      case 'nodes': {
        const callFrames = new ObjectCache(CACHE_BITS);
        const nodes = new NodeReader(json, profile, callFrames);
        const takePlainNodes = plainNodeTaker(json, profile, callFrames);
        profile.clearNodes();
        profile.expectNodes(Math.ceil(stream.expectedBytes / USUAL_NODE_BYTES));
        await stream.elements(() => {
          nodes.readNode();
          takePlainNodes();
        });
        return true;
      }
      case 'head':
        this.hasHead = true;
        await stream.step(() => readHeadTree(json, profile));
        return true;
      case 'samples':
        this.isWithinSamples = true;
        profile.sampleNodeId.reserve(Math.min(profile.hits, MOST_SAMPLES_EXPECTED));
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
      default:
        return false;
    }
  }

  /** What has been read, which is less than all if the file was damaged. */
  finish(): V8Profile {
    const { profile } = this;
    if (this.isWithinSamples && profile.hits > 0) {
      // The hit counts cover the whole run, and these samples only its start.
      profile.sampleNodeId.length = 0;
    }
    if (this.hasHead && (this.hasTimestamps || profile.timeDelta.length === 0)) {
      profile.startTime &&= profile.startTime * MICROSECONDS_PER_SECOND;
      profile.endTime &&= profile.endTime * MICROSECONDS_PER_SECOND;
    }
    if (this.hasTimestamps && profile.timeDelta.length > 0) {
      // The old form's own start may be rounded down to a whole second.
      profile.startTime = turnIntoDeltas(profile.timeDelta.toArray());
    }
    return profile;
  }

  private readNumbers(column: Column<NumberArray>, readNumber: () => number): Promise<void> {
    column.length = 0;
    // The arrays are equally long, so only the first has to grow as it is read.
    column.reserve(Math.max(this.profile.sampleNodeId.length, this.profile.timeDelta.length));
    return this.stream.elements(() => {
      column.push(readNumber());
      this.takeIntegerRun(column);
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
