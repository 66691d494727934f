import { FunctionKind, type MetricIndex } from '../../model/profile';
import { RecentResults } from '../lazy';
import type { ProfileIndex } from '../indexes/profile-index';
import type { FoundMetric, SampleSpan } from './sample-spans';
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
  { metric, column }: FoundMetric,
  region: number | undefined,
): StackSums {
  const recent = recentSums.get(index) ?? new RecentResults<StackSums>(index.keptSelections);
  recentSums.set(index, recent);
  const key = [metric.name, region, spans.map(({ thread, start, end }) => [thread, start, end])];
  return recent.get(key, () => {
    const stacks = new Sums(index.profile.stacks.length);
    const skipZeros = metric.separateSamples === true;
    spans.forEach((span) => addSpan(stacks, span, column, skipZeros));
    return setIdleApart(index, stacks);
  });
}

/** Does not use `forEachSample`: a call for each sample would double the time. */
function addSpan(sums: Sums, span: SampleSpan, column: MetricIndex, skipZeros: boolean): void {
  const { stack, count } = span.samples;
  const values = span.samples.values[column];
  const { samples: stackSamples, values: stackValues } = sums;
  if (!values) {
    return;
  }
  for (let row = span.start; row < span.end; row++) {
    if (!skipZeros || values[row] !== 0) {
      stackSamples[stack[row]] += count ? count[row] : 1;
      stackValues[stack[row]] += values[row];
    }
  }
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
