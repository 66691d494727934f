import type { Protocol } from 'devtools-protocol';

/**
 * V8 stops a thread for about 5 µs for each call node that it hands over, once in a chunk and once
 * more in the anchor. A type-check brings some 20 nodes a sample, and random recursion 200.
 */
const MANY_NODES_PER_SAMPLE = 50;
const TOO_MANY_NODES_PER_SECOND = 50_000;
const BEARABLE_NODES_PER_SECOND = 6000;
/** One heavy chunk, as while a program loads its modules, says nothing about the rest. */
const HEAVY_CHUNKS = 3;

/** Tells when a thread's stacks are so deep and varied that it must be sampled less often. */
export class SamplingPace {
  private heavyChunks = 0;
  private nodesPerSample = 0;

  constructor(public intervalMicroseconds: number) {}

  get isTooFast(): boolean {
    return this.heavyChunks >= HEAVY_CHUNKS;
  }

  get isHeavy(): boolean {
    return this.heavyChunks > 0;
  }

  add({ nodes, samples = [], startTime, endTime }: Protocol.Profiler.Profile): void {
    const nodesPerSecond = nodes.length / ((endTime - startTime) / 1e6);
    const nodesPerSample = nodes.length / Math.max(1, samples.length);
    const isHeavy =
      nodesPerSample > MANY_NODES_PER_SAMPLE && nodesPerSecond > TOO_MANY_NODES_PER_SECOND;
    this.heavyChunks = isHeavy ? this.heavyChunks + 1 : 0;
    this.nodesPerSample = nodesPerSample;
  }

  slowDown(): void {
    const milliseconds = Math.ceil((1000 * this.nodesPerSample) / BEARABLE_NODES_PER_SECOND);
    this.intervalMicroseconds = 1000 * milliseconds;
    this.heavyChunks = 0;
  }
}
