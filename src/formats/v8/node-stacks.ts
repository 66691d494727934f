import { FunctionKind, NONE, UNKNOWN_POSITION } from '../../model/profile';
import type { FrameIndex, FunctionIndex, StackIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { addFunction, PROGRAM_NAME, type ScriptLookup } from './call-frame';
import { apportion } from './line-shares';
import type { NodeTree } from './node-tree';
import type { V8Profile } from './v8-profile';

export interface StackOptions {
  scriptOf: ScriptLookup;
  /** Reuse equal stacks that the builder already has, as the chunks of one recording do. */
  shareStacks: boolean;
}

export interface ShareSink {
  addShare(node: number, stack: StackIndex, samples: number): void;
}

/** Adds a call tree to a builder's stacks. A node's stack has a line only where it is the leaf. */
export class NodeStacks {
  private readonly functionOfCallFrame: Int32Array;
  private readonly frameOfCallFrame: Int32Array;
  private readonly kindOfFunction: Uint8Array;
  private readonly callFrameOfNode: Int32Array;
  private readonly hitCount: Int32Array;
  private readonly ticksEnd: Int32Array;
  private readonly tickLine: Int32Array;
  private readonly tickCount: Int32Array;
  /** Each node's stack with no line in it. `NONE` for the root, and until the stack is needed. */
  private readonly stackOfNode: Int32Array;

  constructor(
    profile: V8Profile,
    private readonly tree: NodeTree,
    private readonly builder: ProfileBuilder,
    private readonly options: StackOptions,
  ) {
    this.functionOfCallFrame = Int32Array.from(profile.callFrames, (callFrame) =>
      addFunction(callFrame, builder, options.scriptOf),
    );
    this.frameOfCallFrame = this.functionOfCallFrame.map((func) =>
      func === NONE ? NONE : builder.frames.addLine(func, UNKNOWN_POSITION),
    );
    this.kindOfFunction = builder.functions.kind.toArray();
    this.callFrameOfNode = profile.callFrame.toArray();
    this.hitCount = profile.hitCount.toArray();
    this.ticksEnd = profile.ticksEnd.toArray();
    this.tickLine = profile.tickLine.toArray();
    this.tickCount = profile.tickCount.toArray();
    this.stackOfNode = new Int32Array(tree.parent.length).fill(NONE);
  }

  /** For a profile whose samples have lines of their own, in place of `shareOut`. */
  addCallers(): void {
    const { tree } = this;
    for (let place = 0; place < tree.parent.length; place++) {
      if (tree.isCaller[tree.nodeAt(place)]) {
        this.withoutLine(tree.nodeAt(place));
      }
    }
  }

  /** The stack of a sample in `node`. Its caller must have been added. */
  leaf(node: number, line: number, column: number = UNKNOWN_POSITION): StackIndex {
    const func = this.functionOf(node);
    if (func === NONE) {
      return this.outsideJavaScript(PROGRAM_NAME);
    }
    if (line <= 0 || !this.hasLines(func)) {
      return this.withoutLine(node);
    }
    const { frames } = this.builder;
    const frame = column > 0 ? frames.add(func, { line, column }) : frames.addLine(func, line);
    return this.addStack(frame, this.callerOf(node));
  }

  /**
   * Shares out the samples of each node among the lines of its ticks. An extra last element of
   * `samplesOfNode` counts the samples whose node is missing. V8 lists nodes depth first, so the
   * stacks come out in that order too, and `StackOrder` need not sort them.
   */
  shareOut(samplesOfNode: Int32Array, shares: ShareSink): void {
    const { tree } = this;
    const nodes = tree.parent.length;
    for (let place = 0; place < nodes; place++) {
      const node = tree.nodeAt(place);
      if (samplesOfNode[node] > 0) {
        this.shareOutNode(node, samplesOfNode[node], shares);
      }
      if (tree.isCaller[node]) {
        this.withoutLine(node);
      }
    }
    if (samplesOfNode.length > nodes && samplesOfNode[nodes] > 0) {
      shares.addShare(nodes, this.unknown(), samplesOfNode[nodes]);
    }
  }

  /** The stack of a sample whose node is missing. Dropping it would lengthen its neighbour. */
  unknown(): StackIndex {
    return this.outsideJavaScript('(unknown)');
  }

  private shareOutNode(node: number, samples: number, shares: ShareSink): void {
    const { ticksEnd, tickLine, tickCount, hitCount } = this;
    const first = node === 0 ? 0 : ticksEnd[node - 1];
    const end = ticksEnd[node];
    let ticks = 0;
    for (let tick = first; tick < end; tick++) {
      ticks += tickCount[tick];
    }
    // Hits that have no tick keep their part of the samples, at an unknown line.
    const hits = Math.max(hitCount[node], ticks);
    if (ticks > 0 && hits !== samples) {
      const weights = [...tickCount.subarray(first, end), hits - ticks];
      tickCount.set(apportion(samples, weights).slice(0, -1), first);
    }
    let left = samples;
    for (let tick = first; tick < end; tick++) {
      if (tickCount[tick] > 0) {
        shares.addShare(node, this.leaf(node, tickLine[tick]), tickCount[tick]);
        left -= tickCount[tick];
      }
    }
    if (left > 0) {
      shares.addShare(node, this.leaf(node, UNKNOWN_POSITION), left);
    }
  }

  private withoutLine(node: number): StackIndex {
    if (this.stackOfNode[node] === NONE) {
      const frame = this.frameOfCallFrame[this.callFrameOfNode[node]];
      const caller = this.callerOf(node);
      this.stackOfNode[node] = frame === NONE ? caller : this.addStack(frame, caller);
    }
    return this.stackOfNode[node];
  }

  private outsideJavaScript(name: string): StackIndex {
    const { functions, frames, stacks } = this.builder;
    return stacks.add(frames.add(functions.add({ name, kind: FunctionKind.Program })));
  }

  private addStack(frame: FrameIndex, parent: StackIndex): StackIndex {
    const { stacks } = this.builder;
    return this.options.shareStacks ? stacks.add(frame, parent) : stacks.addDistinct(frame, parent);
  }

  private functionOf(node: number): FunctionIndex {
    return this.functionOfCallFrame[this.callFrameOfNode[node]];
  }

  private callerOf(node: number): StackIndex {
    const parent = this.tree.parent[node];
    return parent === NONE ? NONE : this.stackOfNode[parent];
  }

  /** V8 gives a builtin the line of its caller, which is not a line of the builtin. */
  private hasLines(func: FunctionIndex): boolean {
    const kind: FunctionKind = this.kindOfFunction[func];
    return kind === FunctionKind.JavaScript;
  }
}
