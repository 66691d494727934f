import type { Profile } from '../../src/model/profile';

/** The tracks of the first measurement, each with the facts of its thread. */
export function tracksOf({ threads, measurements }: Profile) {
  return measurements[0].tracks.map((track) => ({ ...threads[track.thread], ...track }));
}
