/** Glances may stop a thread for this long at its start, and then for this share of its time. */
const FIRST_MS = 1000;
const SHARE = 0.03;
/** A glance during a `console.profile` shows in its time, so glances wait until it is this old. */
const YOUNGEST_REGION_MS = 5000;

/** Limits the debugger's glances while the program runs. Each takes as long as a walk of its heap. */
export class GlanceBudget {
  private readonly startedAt = performance.now();
  private spentMs = 0;

  /** `regionStarts` has the times at which the open regions began. */
  allows(regionStarts: Iterable<number>): boolean {
    const now = performance.now();
    const hasYoungRegion = [...regionStarts].some((start) => now - start < YOUNGEST_REGION_MS);
    return !hasYoungRegion && this.spentMs < FIRST_MS + SHARE * (now - this.startedAt);
  }

  async spend(glance: () => Promise<unknown>): Promise<void> {
    const before = performance.now();
    await glance();
    this.spentMs += performance.now() - before;
  }
}
