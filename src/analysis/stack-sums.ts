import { FunctionKind, type MetricIndex } from '../model/profile';
import { RecentResults } from './lazy';
import type { ProfileIndex } from './profile-index';
import type { SampleSpan } from './sample-spans';
import { NO_AMOUNT, Sums, type Amount } from './sums';

export interface StackSums {
  /** Self sums by stack, without the idle samples. */
  stacks: Sums;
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
  for (let row = span.start; values && row < span.end; row++) {
    if (!skipZeros || values[row] !== 0) {
      sums.add(stack[row], count ? count[row] : 1, values[row]);
    }
  }
}

function setIdleApart(index: ProfileIndex, stacks: Sums): StackSums {
  const result = { stacks, busy: { ...NO_AMOUNT }, idle: { ...NO_AMOUNT } };
  for (let stack = 0; stack < stacks.length; stack++) {
    const isIdle = index.kindOf(stack) === FunctionKind.Idle;
    const amount = isIdle ? result.idle : result.busy;
    amount.samples += stacks.samples[stack];
    amount.value += stacks.values[stack];
    if (isIdle) {
      stacks.clear(stack);
    }
  }
  return result;
}
