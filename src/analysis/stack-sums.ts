import { inBlocks } from '../model/in-blocks';
import { FunctionKind, type MetricIndex } from '../model/profile';
import { RecentResults } from './lazy';
import type { ProfileIndex } from './profile-index';
import type { SampleSpan } from './sample-spans';
import { NO_AMOUNT, plus, Sums, type Amount } from './sums';

export interface StackSums {
  /** Self sums by stack, without the idle samples. */
  stacks: Sums;
  /** The same by function. */
  functions: Sums;
  busy: Amount;
  idle: Amount;
}

const recentSums = new WeakMap<ProfileIndex, RecentResults<StackSums>>();

/** A change of filter mostly leaves the samples as they were, so their sums are kept. */
export function sumStacks(
  index: ProfileIndex,
  spans: SampleSpan[],
  metric: MetricIndex,
  region: number | undefined,
): StackSums {
  const recent = recentSums.get(index) ?? new RecentResults<StackSums>(4);
  recentSums.set(index, recent);
  const key = [metric, region, spans.map(({ thread, start, end }) => [thread, start, end])];
  return recent.get(key, () => {
    const stacks = new Sums(index.profile.stacks.length);
    const skipZeros = index.profile.metrics[metric].separateSamples === true;
    spans.forEach((span) => addSpan(stacks, span, metric, skipZeros));
    return setIdleApart(index, stacks);
  });
}

/** This is `forEachSample` without the call for each, which would double its time. */
function addSpan(sums: Sums, span: SampleSpan, metric: MetricIndex, skipZeros: boolean): void {
  const { stack, count } = span.samples;
  const values = span.samples.values[metric];
  const { samples: stackSamples, values: stackValues } = sums;
  if (!values) {
    return;
  }
  inBlocks(span.start, span.end, (start, end) => {
    for (let row = start | 0; row < end; row++) {
      if (!skipZeros || values[row] !== 0) {
        stackSamples[stack[row]] += count ? count[row] : 1;
        stackValues[stack[row]] += values[row];
      }
    }
  });
}

function setIdleApart({ profile, byFunction }: ProfileIndex, stacks: Sums): StackSums {
  const functions = stacks.grouped(byFunction.ofStack, byFunction.size);
  const result = { stacks, functions, busy: NO_AMOUNT, idle: NO_AMOUNT };
  profile.functions.kind.forEach((kind: FunctionKind, func) => {
    if (kind !== FunctionKind.Idle) {
      result.busy = plus(result.busy, functions.amount(func));
      return;
    }
    result.idle = plus(result.idle, functions.amount(func));
    functions.clear(func);
    const { ofStack } = byFunction;
    for (let stack = ofStack.indexOf(func); stack >= 0; stack = ofStack.indexOf(func, stack + 1)) {
      stacks.clear(stack);
    }
  });
  return result;
}
