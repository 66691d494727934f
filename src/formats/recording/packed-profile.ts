import type { Protocol } from 'devtools-protocol';
import type { CallFrame } from '../v8/call-frame';
import { V8Profile } from '../v8/v8-profile';

/** An inspector profile that names each function once: a fifth of the size, and quick to read. */
export interface PackedProfile {
  callFrames: CallFrame[];
  /**
   * For each node: its id, call frame and hits, the number of its children and their ids, then
   * the number of its lines and each line with its ticks.
   */
  nodes: number[];
  samples: number[];
  timeDeltas: number[];
  startTime: number;
  endTime: number;
}

export function packProfile(profile: Protocol.Profiler.Profile): PackedProfile {
  const { samples = [], timeDeltas = [], startTime, endTime } = profile;
  const callFrames: CallFrame[] = [];
  const rows = new Map<string, number>();
  const nodes: number[] = [];
  for (const { id, callFrame, hitCount = 0, children = [], positionTicks = [] } of profile.nodes) {
    const { scriptId, lineNumber, columnNumber, functionName } = callFrame;
    const key = `${scriptId}:${lineNumber}:${columnNumber}:${functionName}`;
    const row = rows.get(key) ?? callFrames.push(callFrame) - 1;
    rows.set(key, row);
    nodes.push(id, row, hitCount, children.length);
    children.forEach((child) => nodes.push(child));
    nodes.push(positionTicks.length);
    positionTicks.forEach(({ line, ticks }) => nodes.push(line, ticks));
  }
  return { callFrames, nodes, samples, timeDeltas, startTime, endTime };
}

export function unpackProfile(packed: PackedProfile): V8Profile {
  const profile = new V8Profile();
  packed.callFrames.forEach((callFrame) => profile.callFrames.push(callFrame));
  let place = 0;
  const next = (): number => {
    if (place >= packed.nodes.length) {
      throw new RangeError('The nodes of a chunk end too soon.');
    }
    return packed.nodes[place++];
  };
  while (place < packed.nodes.length) {
    const id = next();
    const callFrame = next();
    const hitCount = next();
    for (let children = next(); children > 0; children--) {
      profile.childId.push(next());
    }
    for (let lines = next(); lines > 0; lines--) {
      profile.addTicks(next(), next());
    }
    profile.addNode(id, callFrame, hitCount);
  }
  profile.sampleNodeId.append(Int32Array.from(packed.samples));
  profile.timeDelta.append(Float64Array.from(packed.timeDeltas));
  profile.startTime = packed.startTime;
  profile.endTime = packed.endTime;
  return profile;
}
