import { PairIndex } from '../../model/pair-index';
import { NONE, UNKNOWN_POSITION, type Measurement, type Profile } from '../../model/profile';

export const ROOT_ID = 1;

/**
 * The call tree of a profile as V8 would give it: a node for each path of functions, whatever
 * their lines, and with line counts on the side. Node `n` has the id `n + 2`, after the root.
 */
export class ExportedTree {
  /** Pairs of a function and its parent's id. Only nodes that samples pass through are here. */
  readonly nodes = new PairIndex();
  readonly idOfStack: Int32Array;
  readonly childIds = new Map<number, number[]>();
  readonly hits = new Map<number, number>();
  readonly ticks = new Map<number, Map<number, number>>();

  constructor(
    private readonly profile: Profile,
    measurement: Measurement,
  ) {
    const { stacks, frames } = profile;
    const { samples, isUsed } = countSamples(profile, measurement);
    this.idOfStack = new Int32Array(stacks.length);
    for (let stack = 0; stack < stacks.length; stack++) {
      if (isUsed[stack]) {
        this.idOfStack[stack] = this.addNode(stack);
        this.addHits(this.idOfStack[stack], frames.line[stacks.frame[stack]], samples[stack]);
      }
    }
  }

  static idOf(node: number): number {
    return node + ROOT_ID + 1;
  }

  private addNode(stack: number): number {
    const { stacks, frames } = this.profile;
    const parentId = stacks.parent[stack] === NONE ? ROOT_ID : this.idOfStack[stacks.parent[stack]];
    const known = this.nodes.length;
    const node = this.nodes.indexOf(frames.function[stacks.frame[stack]], parentId);
    if (node === known) {
      const siblings = this.childIds.get(parentId) ?? [];
      siblings.push(ExportedTree.idOf(node));
      this.childIds.set(parentId, siblings);
    }
    return ExportedTree.idOf(node);
  }

  private addHits(id: number, line: number, samples: number): void {
    if (samples === 0) {
      return;
    }
    this.hits.set(id, (this.hits.get(id) ?? 0) + samples);
    if (line !== UNKNOWN_POSITION) {
      const ticks = this.ticks.get(id) ?? new Map<number, number>();
      this.ticks.set(id, ticks.set(line, (ticks.get(line) ?? 0) + samples));
    }
  }
}

export function samplesInRow(count: Float64Array | null, row: number): number {
  return count ? Math.round(count[row]) : 1;
}

function countSamples(
  { stacks }: Profile,
  { tracks }: Measurement,
): { samples: Float64Array; isUsed: Uint8Array } {
  const samples = new Float64Array(stacks.length);
  for (const { stack, count } of tracks.map((track) => track.samples)) {
    for (let row = 0; row < stack.length; row++) {
      samples[stack[row]] += samplesInRow(count, row);
    }
  }
  const isUsed = new Uint8Array(stacks.length);
  for (let stack = stacks.length - 1; stack >= 0; stack--) {
    isUsed[stack] |= Number(samples[stack] > 0);
    if (isUsed[stack] && stacks.parent[stack] !== NONE) {
      isUsed[stacks.parent[stack]] = 1;
    }
  }
  return { samples, isUsed };
}
