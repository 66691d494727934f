import { knowledge } from '../../model/measurements';
import { NONE, TIME_METRIC, type Knowledge } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import { ROOT_NAME } from './call-frame';
import { SampleDealer } from './line-shares';
import { NodeStacks, type StackOptions } from './node-stacks';
import { NodeTree } from './node-tree';
import { addTimes, MICROSECONDS_PER_MS } from './sample-times';
import type { V8Profile } from './v8-profile';

export const CPU_PROFILE_KNOWLEDGE: Knowledge = knowledge({
  positions: 'line-totals',
  rawTicks: true,
});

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
  if (
    tree.hasSeveralRoots &&
    profile.callFrames.some((frame) => frame.functionName === ROOT_NAME)
  ) {
    builder.warn("Some calls in the profile have no caller, so callers' totals may be too low.");
  }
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
    const dealer = new SampleDealer(samplesOfNode, samples.length);
    stacks.shareOut(samplesOfNode, dealer);
    dealer.deal(samples);
  }
  const hasTimes = addTimes(profile, builder, list);
  list.stack.append(samples);
  return hasTimes;
}

/**
 * Replaces each sample's node id by the node's row, and counts the samples of each row. Samples
 * whose node is missing get an extra row after the last.
 */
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
  stacks.addCallers();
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

/** Without a list of samples there is no timeline, and each hit lasts as long as any other. */
function addHitCounts(
  profile: V8Profile,
  stacks: NodeStacks,
  builder: ProfileBuilder,
  list: SampleList,
): void {
  const hitsOfNode = profile.hitCount.toArray();
  const { hits } = profile;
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
