import { allTracks } from '../../model/measurements';
import type { Knowledge, Profile, Track } from '../../model/profile';

/** What decides how a track's positions are to be read. A child may run another Node. */
export interface TrackTraits extends Pick<Knowledge, 'positions' | 'rawTicks'> {
  /** Whether Maglev was on and kept no positions. Unknown if the profile does not name its Node. */
  hasBlindMaglev: boolean | undefined;
}

const NODE_WITH_BLIND_MAGLEV = /^v?2[345]\./;

/** Without a `track`, gives the run's traits: a profile with no samples can still have frames. */
export function traitsOf({ run, threads, measurements }: Profile, track?: Track): TrackTraits {
  const thread = track && threads[track.thread];
  const { nodeVersion, nodeFlags = [] } = thread?.nodeVersion === undefined ? run : thread;
  const { positions, rawTicks } = (track ?? measurements[0]).knows;
  return {
    positions,
    rawTicks,
    hasBlindMaglev:
      nodeVersion === undefined
        ? undefined
        : NODE_WITH_BLIND_MAGLEV.test(nodeVersion) && !nodeFlags.includes('--no-maglev'),
  };
}

export function hasRawTicks(profile: Profile): boolean {
  return allTracks(profile).some(({ knows }) => knows.rawTicks);
}

/** Whether some samples have a line in their innermost frame alone. */
export function hasCallersWithoutLines(profile: Profile): boolean {
  return allTracks(profile).some(({ knows }) => ['line-totals', 'leaf'].includes(knows.positions));
}
