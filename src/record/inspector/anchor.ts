/**
 * An anchor is a `console.profile` that runs beside the recording. It keeps V8's profiler alive
 * between two chunks: without it, each restart takes up to half a second and credits a running
 * loop to its caller. Its own samples are thrown away, and it is renewed so that they stay few.
 */
const ANCHOR_PREFIX = 'heatline-anchor:';

/** The helper asks for a renewal by sending a thread's id to the threads on this channel. */
export const RENEWAL_CHANNEL = 'heatline-anchors';

export function anchorTitle(generation: number): string {
  return `${ANCHOR_PREFIX}${generation}`;
}

export function isAnchor(title: string | undefined): boolean {
  return title?.startsWith(ANCHOR_PREFIX) ?? false;
}
