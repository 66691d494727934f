import type { Protocol } from 'devtools-protocol';
import { Column } from '../../model/column';
import type { CallFrame } from './call-frame';

/** In `parentId`: the node names no parent. */
export const NO_ID = -0x80000000;

/** The member that marks a `.cpuprofile` as Heatline's export. */
export const EXPORT_KEY = 'heatlineExport';

/**
 * One thread's profile in V8's own terms, as columns. Every V8 format is read into this, and
 * nothing in it has been checked yet.
 */
export class V8Profile {
  readonly callFrames: CallFrame[] = [];

  // A row for each node. Its children and ticks run from the end of the row before to its own.
  readonly nodeId = new Column(Int32Array);
  readonly callFrame = new Column(Int32Array);
  readonly hitCount = new Column(Int32Array);
  readonly childrenEnd = new Column(Int32Array);
  readonly ticksEnd = new Column(Int32Array);
  /** Traces link each node to its parent, where a `.cpuprofile` lists children. */
  readonly parentId = new Column(Int32Array, NO_ID);

  readonly childId = new Column(Int32Array);
  readonly tickLine = new Column(Int32Array);
  readonly tickCount = new Column(Int32Array);

  // A row for each sample. Only traces have lines and columns, which are 1-based.
  readonly sampleNodeId = new Column(Int32Array);
  readonly timeDelta = new Column(Float64Array);
  readonly sampleLine = new Column(Int32Array);
  readonly sampleColumn = new Column(Int32Array);

  /** Microseconds, as the deltas are. */
  startTime: number | undefined;
  endTime: number | undefined;

  /** The lines of Heatline's export have been repaired, and a second repair would spoil them. */
  isExport = false;

  get hasSamples(): boolean {
    return this.sampleNodeId.length > 0 || this.hits > 0;
  }

  get hits(): number {
    const hitCount = this.hitCount.toArray();
    let hits = 0;
    for (let node = 0; node < hitCount.length; node++) {
      hits += hitCount[node];
    }
    return hits;
  }

  /** Completes the node whose children and ticks were pushed last, and gives its row. */
  addNode(id: number, callFrame: number, hitCount: number): number {
    this.callFrame.push(callFrame);
    this.hitCount.push(Math.max(0, hitCount | 0));
    this.childrenEnd.push(this.childId.length);
    this.ticksEnd.push(this.tickLine.length);
    return this.nodeId.push(id);
  }

  addTicks(line: number, count: number): void {
    this.tickLine.push(line);
    this.tickCount.push(Math.max(0, count | 0));
  }

  /** Gives each tick's row, and the function that it fell in. */
  forEachTick(visit: (callFrame: CallFrame, tick: number) => void): void {
    for (let node = 0, tick = 0; node < this.nodeId.length; node++) {
      for (; tick < this.ticksEnd.get(node); tick++) {
        visit(this.callFrames[this.callFrame.get(node)], tick);
      }
    }
  }

  /** Drops the ticks of some functions. Their samples stay, without a line. */
  dropTicksOf(isDropped: (callFrame: CallFrame) => boolean): void {
    this.forEachTick((callFrame, tick) => {
      if (isDropped(callFrame)) {
        this.tickCount.set(tick, 0);
      }
    });
  }

  /** Takes back the children of a node that was not completed. */
  dropOpenChildren(): void {
    const nodes = this.nodeId.length;
    this.childId.length = nodes === 0 ? 0 : this.childrenEnd.get(nodes - 1);
  }

  dropOpenTicks(): void {
    const nodes = this.nodeId.length;
    this.tickLine.length = this.tickCount.length = nodes === 0 ? 0 : this.ticksEnd.get(nodes - 1);
  }

  clearNodes(): void {
    this.callFrames.length = this.parentId.length = 0;
    this.nodeId.length = this.callFrame.length = this.hitCount.length = 0;
    this.childrenEnd.length = this.ticksEnd.length = 0;
    this.dropOpenChildren();
    this.dropOpenTicks();
  }
}

export function fromInspectorProfile(source: Protocol.Profiler.Profile): V8Profile {
  const profile = new V8Profile();
  for (const { id, callFrame, hitCount = 0, children = [], positionTicks = [] } of source.nodes) {
    children.forEach((child) => profile.childId.push(child));
    positionTicks.forEach(({ line, ticks }) => profile.addTicks(line, ticks));
    profile.addNode(id, profile.callFrames.push(callFrame) - 1, hitCount);
  }
  profile.sampleNodeId.append(Int32Array.from(source.samples ?? []));
  profile.timeDelta.append(Float64Array.from(source.timeDeltas ?? []));
  profile.startTime = source.startTime;
  profile.endTime = source.endTime;
  return profile;
}
