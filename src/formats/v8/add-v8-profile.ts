import { NONE, TIME_METRIC } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import { SampleDealer } from './line-shares';
import { NodeStacks, type StackOptions } from './node-stacks';
import { NodeTree } from './node-tree';
import type { V8Profile } from './v8-profile';

const MICROSECONDS_PER_MS = 1000;
const MOST_PLACES_LATE = 32;

/**
 * Adds a profile's samples to `list`, and tells whether they have times.
 * Its sample columns are reused, so it can be added only once.
 */
export function addV8Profile(
  profile: V8Profile,
  builder: ProfileBuilder,
  list: SampleList,
  options: StackOptions,
): boolean {
  const tree = new NodeTree(profile);
  const hasSampleLines = profile.sampleLine.length > 0;
  const shareStacks = options.shareStacks || hasSampleLines;
  const stacks = new NodeStacks(profile, tree, builder, { ...options, shareStacks });
  const samples = profile.sampleNodeId.toArray();
  if (samples.length === 0) {
    addHitCounts(profile, stacks, builder, list);
    return false;
  }

  const samplesOfNode = replaceIdsByRows(samples, tree);
  const lost = samplesOfNode[tree.parent.length];
  if (lost > 0) {
    builder.warn(
      `The profile names a call node that it does not have for ${lost} of its samples, ` +
        'which are shown as (unknown).',
    );
  }
  if (hasSampleLines) {
    placeEachSample(profile, stacks);
  } else {
    const dealer = new SampleDealer(samplesOfNode);
    stacks.shareOut(samplesOfNode, dealer);
    dealer.deal(samples);
  }
  const hasTimes = addTimes(profile, builder, list);
  list.stack.append(samples);
  return hasTimes;
}

/** Gives the samples of each row. Those of a missing node get the row after the last. */
function replaceIdsByRows(samples: Int32Array, tree: NodeTree): Int32Array {
  const missing = tree.parent.length;
  const samplesOfNode = new Int32Array(missing + 1);
  for (let sample = 0; sample < samples.length; sample++) {
    const found = tree.rowOf(samples[sample]);
    const node = found === NONE ? missing : found;
    samples[sample] = node;
    samplesOfNode[node]++;
  }
  return samplesOfNode;
}

function placeEachSample(profile: V8Profile, stacks: NodeStacks): void {
  const { sampleLine, sampleColumn } = profile;
  const samples = profile.sampleNodeId.toArray();
  for (let sample = 0; sample < samples.length; sample++) {
    const node = samples[sample];
    samples[sample] =
      node === profile.nodeId.length
        ? stacks.unknown()
        : stacks.leaf(node, sampleLine.get(sample), sampleColumn.get(sample));
  }
}

function addTimes(profile: V8Profile, builder: ProfileBuilder, list: SampleList): boolean {
  const { startTime = 0, endTime } = profile;
  const samples = profile.sampleNodeId.length;
  const timed = Math.min(samples, profile.timeDelta.length);
  if (timed === 0 && endTime === undefined) {
    return false;
  }
  const times = profile.timeDelta.toArray(samples);
  const clock = addUpDeltas(times.subarray(0, timed), startTime, profile.sampleNodeId.toArray());
  if (timed < samples) {
    builder.warn('Some samples have no time of their own, so their times are estimated.');
    // The last known sample, if there is one, takes the first step.
    const steps = samples - Math.max(0, timed - 1);
    const meanStep = (clock - startTime) / Math.max(1, timed);
    const step = endTime !== undefined && endTime > clock ? (endTime - clock) / steps : meanStep;
    for (let sample = timed; sample < samples; sample++) {
      times[sample] = (clock + step * (steps - (samples - sample))) / MICROSECONDS_PER_MS;
    }
  }
  list.time.append(times);
  list.startTime ??= startTime / MICROSECONDS_PER_MS;
  list.endTime = endTime === undefined ? undefined : endTime / MICROSECONDS_PER_MS;
  return true;
}

/**
 * Turns deltas into times in place, and gives the clock at the end. V8 delivers a few samples
 * slightly late; moving those back here spares the list a sorted copy of every column.
 */
function addUpDeltas(times: Float64Array, startTime: number, stacks: Int32Array): number {
  let clock = startTime;
  for (let sample = 0; sample < times.length; sample++) {
    clock += times[sample];
    const time = clock / MICROSECONDS_PER_MS;
    const earliest = Math.max(0, sample - MOST_PLACES_LATE);
    let place = sample;
    for (; place > earliest && times[place - 1] > time; place--) {
      times[place] = times[place - 1];
      [stacks[place - 1], stacks[place]] = [stacks[place], stacks[place - 1]];
    }
    times[place] = time;
  }
  return clock;
}

/** Without a list of samples there is no timeline, and each hit lasts as long as any other. */
function addHitCounts(
  profile: V8Profile,
  stacks: NodeStacks,
  builder: ProfileBuilder,
  list: SampleList,
): void {
  const hitsOfNode = profile.hitCount.toArray();
  const hits = hitsOfNode.reduce((sum, count) => sum + count, 0);
  if (hits === 0) {
    return;
  }
  const { startTime = NaN, endTime = NaN } = profile;
  const msPerHit = (endTime - startTime) / MICROSECONDS_PER_MS / hits;
  const durations = msPerHit > 0 ? list.valuesOf(builder.addMetric(TIME_METRIC)) : undefined;
  stacks.shareOut(hitsOfNode, {
    addShare(_, stack, count) {
      const row = list.add(stack);
      list.count.set(row, count);
      durations?.set(row, count * msPerHit);
    },
  });
}
