import type { Protocol } from 'devtools-protocol';

/**
 * An anchor is a `console.profile` that runs beside the recording. It keeps V8's profiler alive
 * between two chunks: without it, each restart takes up to half a second and credits a running
 * loop to its caller. Its own samples are thrown away, and it is renewed so that they stay few.
 */
const ANCHOR_PREFIX = 'heatline-anchor:';
const LONGEST_LIFE_MS = 30_000;
/** V8 needs about 2 kB for each call node when it ends a profile. */
const MOST_NODES = 50_000;

export function anchorTitle(generation: number): string {
  return `${ANCHOR_PREFIX}${generation}`;
}

export function isAnchor(title: string | undefined): boolean {
  return title?.startsWith(ANCHOR_PREFIX) ?? false;
}

/** Code that starts a generation's anchor and ends the one before, on `inspector.console`. */
export function renewalCode(inspectorConsole: string, generation: number): string {
  const [next, last] = [generation, generation - 1].map(anchorTitle);
  return `${inspectorConsole}.profile('${next}'); ${inspectorConsole}.profileEnd('${last}')`;
}

/** Tells when an anchor has gathered too much. */
export class AnchorAge {
  private readonly startedAt = performance.now();
  /** A hash of each call path so far. Chunks repeat most paths, and the anchor has each once. */
  private readonly paths = new Set<number>();

  get isOld(): boolean {
    return this.paths.size > MOST_NODES || performance.now() - this.startedAt > LONGEST_LIFE_MS;
  }

  /** V8 lists a node before its children. */
  add({ nodes }: Protocol.Profiler.Profile): void {
    const pathOfCaller = new Map<number, number>();
    for (const { id, callFrame, children = [] } of nodes) {
      const { scriptId, lineNumber, columnNumber } = callFrame;
      const parts = [Number(scriptId), lineNumber, columnNumber];
      const path = parts.reduce(mix, pathOfCaller.get(id) ?? 0);
      this.paths.add(path);
      children.forEach((child) => pathOfCaller.set(child, path));
    }
  }
}

/** One step of the FNV hash. */
function mix(hash: number, part: number): number {
  return Math.imul(hash ^ part, 0x01000193) + 1;
}
