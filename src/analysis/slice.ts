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
import { Sums, type Amount, type SelfAndTotal } from './sums';
import { groupThreads, type ThreadGroup } from './thread-groups';
import type { Basis, Figure, Selection } from './view-types';

/** What a filter may ask about each group of a grouping, apart from its figures. */
export type DescribeGroup = (group: number) => Omit<RowFacts, 'self' | 'total'>;

/** A selection applied to a profile: its samples, added up by stack. Every view starts here. */
export class Slice {
  readonly profile: Profile;
  readonly metric: Metric;
  /** Self sums by stack. Idle samples are in neither this nor anything made from it. */
  readonly stacks: Sums;
  readonly busy: Amount = { samples: 0, value: 0 };
  /** Whether the filter asks about more than threads. */
  readonly filtersRows: boolean;
  readonly allFunctions = lazy(() => this.sumBy(this.index.byFunction));
  readonly matchingFunctions = lazy(() =>
    this.filtered(this.index.byFunction, this.allFunctions(), (func) =>
      this.index.functionRef(func),
    ),
  );
  /** Self sums by stack, of the samples that have a matching function anywhere on their stack. */
  readonly matchingStacks = lazy(() => this.sumMatchingStacks());

  private readonly metricIndex: MetricIndex;
  private readonly filter: Filter | null;
  private readonly groups: ThreadGroup[];
  private readonly idleSamples: number;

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
    const { stacks, idleSamples } = this.sumStacks(this.spans);
    this.stacks = stacks;
    this.idleSamples = idleSamples;
    for (let stack = 0; stack < stacks.length; stack++) {
      this.busy.samples += stacks.samples[stack];
      this.busy.value += stacks.values[stack];
    }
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
      totalSamples: counts ? this.busy.samples + this.idleSamples : null,
      idleSamples: counts ? this.idleSamples : null,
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
  sumBy(grouping: Grouping): SelfAndTotal {
    return this.index.order().sumBy(grouping, this.stacks);
  }

  /** `all` is `sumBy(grouping)`. The groups that the filter turns down come back empty. */
  filtered(grouping: Grouping, all: SelfAndTotal, describe: DescribeGroup): SelfAndTotal {
    if (!this.filtersRows) {
      return all;
    }
    const kept = { self: new Sums(grouping.size), total: new Sums(grouping.size) };
    for (const threads of this.groups) {
      const part =
        this.groups.length === 1
          ? all
          : this.index.order().sumBy(grouping, this.sumStacks(threads.spans).stacks);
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
    for (const threads of this.groups) {
      const matches = this.filtersRows ? this.markMatchingStacks(threads) : null;
      for (const span of threads.spans) {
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
    const row = { ...describe(group), self, total };
    return !this.filter || evaluate(this.filter, { thread: threads.names, row }) === true;
  }

  private sumStacks(spans: SampleSpan[]): { stacks: Sums; idleSamples: number } {
    const { stacks } = this.profile;
    const self = new Sums(stacks.length);
    for (const span of spans) {
      const { stack } = span.samples;
      forEachSample(this.profile, span, this.metricIndex, (row, count, value) =>
        self.add(stack[row], count, value),
      );
    }
    let idleSamples = 0;
    for (let stack = 0; stack < stacks.length; stack++) {
      if (self.has(stack) && this.isIdle(stack)) {
        idleSamples += self.samples[stack];
        self.clear(stack);
      }
    }
    return { stacks: self, idleSamples };
  }

  private markMatchingStacks(threads: ThreadGroup): Uint8Array {
    const all = this.allFunctions();
    const describe: DescribeGroup = (func) => this.index.functionRef(func);
    const accepted = Uint8Array.from({ length: all.total.length }, (_, func) =>
      Number(all.total.has(func) && this.accepts(threads, all, func, describe)),
    );
    const { length, parent } = this.profile.stacks;
    const matches = new Uint8Array(length);
    for (let stack = 0; stack < length; stack++) {
      const callerMatches = parent[stack] === NONE ? 0 : matches[parent[stack]];
      matches[stack] = callerMatches | accepted[this.index.functionOf(stack)];
    }
    return matches;
  }

  private sumMatchingStacks(): Sums {
    if (!this.filtersRows) {
      return this.stacks;
    }
    const sums = new Sums(this.profile.stacks.length);
    this.forEachMatchingSample(({ samples }) => (row, count, value) => {
      if (!this.isIdle(samples.stack[row])) {
        sums.add(samples.stack[row], count, value);
      }
    });
    return sums;
  }
}

/** Keeps what a view worked out from a slice for as long as the slice lives. */
export function perSlice<T>(compute: (slice: Slice) => T): (slice: Slice) => T {
  const results = new WeakMap<Slice, T>();
  return (slice) => {
    const result = results.get(slice) ?? compute(slice);
    results.set(slice, result);
    return result;
  };
}

export function requireStacks({ profile }: Slice, view: string): void {
  if (!profile.knows.stacks) {
    throw new InputError(`This profile has no call stacks, so it has no ${view}; see its lines.`);
  }
}
