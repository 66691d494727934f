/**
 * How the library finds the log of its thread under `heatline record`. The two may be different
 * versions of Heatline, so a change to this or to the log's events needs another key.
 */
export const REGION_HOOK = Symbol.for('heatline.logged-regions.1');

export interface RegionHook {
  /** `undefined` if V8's log does not serve this thread now. */
  start(title: string): HookedRegion | undefined;
}

export interface HookedRegion {
  id: number;
  /** Of the thread's log, open for reading. */
  descriptor: number;
  /** `false` if the log fell silent before the end, and so lacks part of the region. */
  end(): boolean;
}
