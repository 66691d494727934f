import type { Protocol } from 'devtools-protocol';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PackedHeap } from '../../../formats/recording/memory/packed-heap';
import { hasScript } from '../../../formats/v8/call-frame';
import { NONE } from '../../../model/profile';
import { withoutHeatlineSamples, type HeatlineUrlTest } from '../../session/heatline-samples';

type HeapNode = Protocol.HeapProfiler.SamplingHeapProfileNode;
type HeapSample = Protocol.HeapProfiler.SamplingHeapProfileSample;
type TreeNode = Protocol.Profiler.ProfileNode & { selfSize?: number };

/** The shape of a CPU profile, which is what the code that finds the scripts' texts reads. */
export interface CallTree extends Protocol.Profiler.Profile {
  /** A node comes before its children. */
  nodes: TreeNode[];
}

/** A sample stands for about one interval, unless its object alone is larger than that. */
const LARGE_INTERVALS = 1.5;

/** Without what Heatline's own scripts allocated. */
export function asCallTree(
  { head }: Protocol.HeapProfiler.SamplingHeapProfile,
  isHeatlineUrl: HeatlineUrlTest,
): CallTree {
  const nodes: TreeNode[] = [];
  const pending: HeapNode[] = [head];
  // The loop also visits the children that it adds.
  for (const { id, callFrame, selfSize, children } of pending) {
    // Unlike the CPU profiler, this one names a CommonJS module by its path.
    const url = isAbsolute(callFrame.url) ? pathToFileURL(callFrame.url).href : callFrame.url;
    const childIds = children.map((child) => child.id);
    nodes.push({ id, callFrame: { ...callFrame, url }, selfSize, children: childIds });
    children.forEach((child) => pending.push(child));
  }
  return withoutHeatlineSamples({ nodes, startTime: 0, endTime: 0 }, isHeatlineUrl);
}

/** V8's builtins, such as `map`, get no frame: their bytes stay with the function that called them. */
export function packHeap(
  { nodes }: CallTree,
  samples: HeapSample[],
  intervalBytes: number,
): PackedHeap {
  const heap: PackedHeap = { callFrames: [], stacks: [], amounts: [] };
  const functionRows = new Map<string, number>();
  const stackOfCaller = new Map<number, number>();
  const bytesOfNode = new Map<number, [stack: number, bytes: number]>();
  for (const { id, callFrame, selfSize = 0, children = [] } of nodes) {
    let stack = stackOfCaller.get(id) ?? NONE;
    if (hasScript(callFrame)) {
      const { scriptId, lineNumber, columnNumber, functionName } = callFrame;
      const key = `${scriptId}:${lineNumber}:${columnNumber}:${functionName}`;
      const func = functionRows.get(key) ?? heap.callFrames.push(callFrame) - 1;
      functionRows.set(key, func);
      stack = heap.stacks.push([stack, func]) - 1;
    }
    children.forEach((child) => stackOfCaller.set(child, stack));
    if (selfSize > 0) {
      bytesOfNode.set(id, [stack, selfSize]);
    }
  }
  const counts = countSamples(samples, intervalBytes);
  for (const [id, [stack, bytes]] of bytesOfNode) {
    const { all, large, excessBytes } = counts.get(id) ?? { all: 1, large: 0, excessBytes: 0 };
    heap.amounts.push([stack, bytes, all, Math.min(bytes, excessBytes), large]);
  }
  return heap;
}

interface Counts {
  all: number;
  large: number;
  /** What the large ones have beyond one interval each. */
  excessBytes: number;
}

function countSamples(samples: HeapSample[], intervalBytes: number): Map<number, Counts> {
  const ofNode = new Map<number, Counts>();
  for (const { nodeId, size } of samples) {
    const counts = ofNode.get(nodeId) ?? { all: 0, large: 0, excessBytes: 0 };
    ofNode.set(nodeId, counts);
    counts.all++;
    if (size > LARGE_INTERVALS * intervalBytes) {
      counts.large++;
      counts.excessBytes += size - intervalBytes;
    }
  }
  return ofNode;
}
