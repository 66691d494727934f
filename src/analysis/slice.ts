import { InputError } from '../model/input-error';
import { FunctionKind, NONE } from '../model/profile';
import type { Metric, MetricIndex, Profile, ThreadIndex } from '../model/profile';
import { evaluate, testsIn, type RowFacts } from './filter/evaluate-filter';
import { parseFilter, type Filter } from './filter/parse-filter';
import { lazy } from './lazy';
import type { ProfileIndex } from './profile-index';
import { findMetric, forEachSample, selectSpans } from './sample-spans';
import type { SampleSpan, SampleVisitor } from './sample-spans';
import type { Grouping } from './stack-order';
import { sumStacks, type StackSums } from './stack-sums';
import { Sums, type Amount, type SelfAndTotal } from './sums';
import { groupThreads, type ThreadGroup } from './thread-groups';
import type { Basis, Figure, Selection } from './view-types';

/** What a filter may ask about each group of a grouping, apart from its figures. */
export type DescribeGroup = (group: number) => RowFacts;

/** A selection applied to a profile: its samples, added up by stack. Every view starts here. */
export class Slice {
  readonly profile: Profile;
  readonly metric: Metric;
  /** Self sums by stack. Idle samples are in neither this nor anything made from it. */
  readonly stacks: Sums;
  /** The same by function. */
  readonly functions: Sums;
  readonly busy: Amount;
  readonly idle: Amount;
  /** Whether the filter asks about more than threads. */
  readonly filtersRows: boolean;
  readonly matchingFunctions = lazy(() =>
    this.filtered(this.index.byFunction, this.allFunctions(), (func) => this.index.factsOf(func)),
  );
  /** Self sums by stack, of the samples that have a matching function anywhere on their stack. */
  readonly matchingStacks = lazy(() => this.sumMatchingStacks());
  /** The same by function. */
  readonly matchingSelf = lazy(() =>
    this.matchingStacks().grouped(this.index.byFunction.ofStack, this.functions.length),
  );
  /** For each group of threads, which stacks those are; `null` if all. */
  readonly matchingGroups = lazy(() =>
    this.groups.map((threads) => ({
      spans: threads.spans,
      matches: this.filtersRows ? this.markMatchingStacks(threads) : null,
    })),
  );

  readonly metricIndex: MetricIndex;
  private readonly filter: Filter | null;
  private readonly groups: ThreadGroup[];

  constructor(
    readonly index: ProfileIndex,
    readonly selection: Selection,
  ) {
    this.profile = index.profile;
    this.metricIndex = findMetric(this.profile, selection.metric);
    this.metric = this.profile.metrics[this.metricIndex];
    this.filter = parseFilter(selection.filter ?? '');
    const tests = this.filter ? testsIn(this.filter) : [];
    this.filtersRows = tests.some(({ field }) => field !== 'thread');
    if (this.metric.unit !== 'ms' && tests.some((test) => 'unit' in test && test.unit === 'ms')) {
      throw new InputError(`${this.metric.name} is not a time, so filter it by a percentage.`);
    }
    this.groups = groupThreads(index, selectSpans(this.profile, selection), this.filter);
    const { stacks, functions, busy, idle } = this.sumStacks(this.spans);
    this.stacks = stacks;
    this.functions = functions;
    this.busy = busy;
    this.idle = idle;
  }

  allFunctions(): SelfAndTotal {
    return functionSums(this);
  }

  get spans(): SampleSpan[] {
    return this.groups.flatMap(({ spans }) => spans);
  }

  get threads(): ThreadIndex[] {
    return this.spans.map(({ thread }) => thread);
  }

  filtersBy(field: string): boolean {
    return this.filter !== null && testsIn(this.filter).some((test) => test.field === field);
  }

  basis(...notes: (string | false)[]): Basis {
    const counts = this.profile.knows.sampleCounts;
    return {
      metric: this.metric,
      totalSamples: counts ? this.busy.samples + this.idle.samples : null,
      idleSamples: counts ? this.idle.samples : null,
      busyValue: this.busy.value,
      notes: notes.filter((note) => note !== false),
    };
  }

  figure({ samples, value }: Amount): Figure {
    return {
      samples: this.profile.knows.sampleCounts ? samples : null,
      value,
      share: this.shareOf(value),
    };
  }

  shareOf(value: number): number {
    return this.busy.value > 0 ? value / this.busy.value : 0;
  }

  /** Pays no heed to what the filter asks of rows. */
  sumBy(grouping: Grouping, stacks: Sums = this.stacks): SelfAndTotal {
    const self = stacks.grouped(grouping.ofStack, grouping.size);
    return { self, total: this.totalsBy(grouping, stacks) };
  }

  totalsBy(grouping: Grouping, stacks: Sums = this.stacks): Sums {
    return this.index.order().totalsBy(grouping, stacks);
  }

  /** `all` is `sumBy(grouping)`. The groups that the filter turns down come back empty. */
  filtered(grouping: Grouping, all: SelfAndTotal, describe: DescribeGroup): SelfAndTotal {
    if (!this.filtersRows) {
      return all;
    }
    const kept = { self: new Sums(grouping.size), total: new Sums(grouping.size) };
    for (const threads of this.groups) {
      const part =
        this.groups.length === 1 ? all : this.sumBy(grouping, this.sumStacks(threads.spans).stacks);
      for (let group = 0; group < grouping.size; group++) {
        if (part.total.has(group) && this.accepts(threads, all, group, describe)) {
          kept.self.addFrom(group, part.self, group);
          kept.total.addFrom(group, part.total, group);
        }
      }
    }
    return kept;
  }

  /** Visits each selected sample, idle or not, that has a matching function on its stack. */
  forEachMatchingSample(visitorFor: (span: SampleSpan) => SampleVisitor): void {
    for (const { spans, matches } of this.matchingGroups()) {
      for (const span of spans) {
        const visit = visitorFor(span);
        const { stack } = span.samples;
        forEachSample(this.profile, span, this.metricIndex, (row, count, value) => {
          if (!matches || matches[stack[row]]) {
            visit(row, count, value);
          }
        });
      }
    }
  }

  isIdle(stack: number): boolean {
    return this.index.kindOf(stack) === FunctionKind.Idle;
  }

  private accepts(
    threads: ThreadGroup,
    sums: SelfAndTotal,
    group: number,
    describe: DescribeGroup,
  ): boolean {
    const self = this.figure(sums.self.amount(group));
    const total = this.figure(sums.total.amount(group));
    const row = { facts: describe(group), self, total };
    return !this.filter || evaluate(this.filter, { thread: threads.names, row }) === true;
  }

  private sumStacks(spans: SampleSpan[]): StackSums {
    return sumStacks(this.index, spans, this.metricIndex, this.selection.region);
  }

  private markMatchingStacks(threads: ThreadGroup): Uint8Array {
    const all = this.allFunctions();
    const describe: DescribeGroup = (func) => this.index.factsOf(func);
    const accepted = Uint8Array.from({ length: all.total.length }, (_, func) =>
      Number(all.total.has(func) && this.accepts(threads, all, func, describe)),
    );
    const { length, parent } = this.profile.stacks;
    const functionOf = this.index.byFunction.ofStack;
    const matches = new Uint8Array(length);
    for (let stack = 0; stack < length; stack++) {
      const callerMatches = parent[stack] === NONE ? 0 : matches[parent[stack]];
      matches[stack] = callerMatches | accepted[functionOf[stack]];
    }
    return matches;
  }

  private sumMatchingStacks(): Sums {
    if (!this.filtersRows) {
      return this.stacks;
    }
    const sums = new Sums(this.profile.stacks.length);
    for (const { spans, matches } of this.matchingGroups()) {
      if (matches) {
        sums.addMarked(this.sumStacks(spans).stacks, matches);
      }
    }
    return sums;
  }
}

function kept<T>(
  keyOf: (slice: Slice) => object,
  compute: (slice: Slice) => T,
): (slice: Slice) => T {
  const results = new WeakMap<object, T>();
  return (slice) => {
    const result = results.get(keyOf(slice)) ?? compute(slice);
    results.set(keyOf(slice), result);
    return result;
  };
}

/** Keeps what a view worked out from a slice for as long as the slice lives. */
export function perSlice<T>(compute: (slice: Slice) => T): (slice: Slice) => T {
  return kept((slice) => slice, compute);
}

/** For what no filter of rows changes: slices of the same samples share it. */
export function perSamples<T>(compute: (slice: Slice) => T): (slice: Slice) => T {
  return kept((slice) => slice.stacks, compute);
}

const functionSums = perSamples((slice): SelfAndTotal => ({
  self: slice.functions,
  total: slice.totalsBy(slice.index.byFunction),
}));

export function requireStacks({ profile }: Slice, view: string): void {
  if (!profile.knows.stacks) {
    throw new InputError(`This profile has no call stacks, so it has no ${view}; see its lines.`);
  }
}
