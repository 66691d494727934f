import { allTracks, mapTracks } from '../../model/measurements';
import { NONE } from '../../model/profile';
import type { FrameIndex, Profile, StackIndex, Track } from '../../model/profile';
import { TableAppender } from '../inference/table-appender';

export interface SeparatedProfile {
  profile: Profile;
  /** For each frame, the first track of the kind that it belongs to. */
  trackOfFrame: (frame: FrameIndex) => Track | undefined;
}

/**
 * Copies frames and stacks so that tracks of different kinds share none. If a Node 20 parent and a
 * Node 24 child both sampled `work:3`, each gets its own frame, which can then be corrected for
 * that Node alone. Tracks of the first kind keep the existing rows.
 */
export function separateTracks(
  profile: Profile,
  kindOf: (track: Track) => string,
): SeparatedProfile {
  const tracks = allTracks(profile);
  const first = tracks.at(0);
  if (!first || tracks.every((track) => kindOf(track) === kindOf(first))) {
    return { profile, trackOfFrame: () => first };
  }
  const tables = new TableAppender(profile);
  const owners = new Map<FrameIndex, Track>();
  const copiers = new Map<string, (stack: StackIndex) => StackIndex>([
    [kindOf(first), (stack) => stack],
  ]);
  const measurements = mapTracks(profile, (track) => {
    const kind = kindOf(track);
    const copy =
      copiers.get(kind) ?? stackCopier(profile, tables, (frame) => owners.set(frame, track));
    copiers.set(kind, copy);
    return { samples: { ...track.samples, stack: track.samples.stack.map(copy) } };
  });
  return {
    profile: { ...profile, ...tables.build(), measurements },
    trackOfFrame: (frame) => owners.get(frame) ?? first,
  };
}

/** Copies a stack with its callers and their frames, each of them once. */
function stackCopier(
  { stacks }: Profile,
  tables: TableAppender,
  onFrame: (copy: number) => void,
): (stack: StackIndex) => StackIndex {
  const frameCopies = new Map<number, number>();
  const stackCopies = new Map<StackIndex, StackIndex>([[NONE, NONE]]);
  return (leaf) => {
    const missing: StackIndex[] = [];
    for (let stack = leaf; !stackCopies.has(stack); stack = stacks.parent[stack]) {
      missing.push(stack);
    }
    for (const stack of missing.reverse()) {
      const frame = frameCopies.get(stacks.frame[stack]) ?? tables.copyFrame(stacks.frame[stack]);
      frameCopies.set(stacks.frame[stack], frame);
      onFrame(frame);
      const copy = tables.addStack(frame, stackCopies.get(stacks.parent[stack]) ?? NONE);
      tables.setInferredCaller(copy, stacks.inferredCaller?.[stack] ?? NONE);
      stackCopies.set(stack, copy);
    }
    return stackCopies.get(leaf) ?? NONE;
  };
}
