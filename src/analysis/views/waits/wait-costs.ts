/**
 * When `handler` awaits `load` and `load` awaits a query, both lines wait for the same query. Like
 * the cost of time, the cost of a wait goes to the innermost own line, so that none counts twice. Only
 * a wait that has ended knows what it waited for. Cost is the value that every view but that of waits adds up.
 */
import { NONE, type Profile, type StackIndex, type Track } from '../../../model/profile';
import { hasWaits } from '../../../model/waits';
import { ProfileIndex } from '../../indexes/profile-index';
import { idleOfWaits } from './idle-time';
import { standingLines } from './standing-waits';

export function withWaitCosts(profile: Profile): Profile {
  if (!profile.measurements.some(hasWaits)) {
    return profile;
  }
  const index = new ProfileIndex(profile);
  const measurements = profile.measurements.map((measurement) => ({
    ...measurement,
    tracks: measurement.tracks.map((track) => withCosts(index, track)),
  }));
  return { ...profile, measurements };
}

/** For each call of a track, a stack in its function. */
export function stacksOfCalls({ samples }: Track): Int32Array {
  const stacks = new Int32Array(samples.length).fill(NONE);
  samples.waits?.call.forEach((call, row) => (stacks[call] = samples.stack[row]));
  return stacks;
}

export function isOwnStack(index: ProfileIndex, stack: StackIndex | undefined): boolean {
  const isStack = stack !== undefined && stack !== NONE;
  return isStack && index.functionOwner(index.functionOf(stack)).category === 'own';
}

function withCosts(index: ProfileIndex, track: Track): Track {
  const { samples } = track;
  const { waits, stack, length } = samples;
  if (!waits || length === 0) {
    return track;
  }
  const standing = standingLines(index, track);
  const { ofStack } = index.lines();
  const ofCall = stacksOfCalls(track);
  const count = samples.count?.slice() ?? new Float64Array(length).fill(1);
  const costs = new Float64Array(length);
  for (let row = 0; row < length; row++) {
    // Only a source map shows that a part of a bundle is a library, whose waits are its callers'.
    if (index.functionOwner(index.functionOf(stack[row])).category === 'dependency') {
      count[row] = 0;
    } else if (!standing.has(ofStack[stack[row]])) {
      const inner = isOwnStack(index, ofCall[waits.innerCall[row]]) ? waits.inner[row] : 0;
      costs[row] = count[row] * (waits.duration[row] - inner);
    }
  }
  const mended = { ...waits, idle: idleOfWaits(index, track, waits) };
  return { ...track, samples: { ...samples, count, values: [costs], waits: mended } };
}
