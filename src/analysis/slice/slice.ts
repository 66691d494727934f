import { InputError } from '../../model/input-error';
import { knowledgeOfTracks } from '../../model/measurements';
import { FunctionKind, NONE, POSITION_LEVELS } from '../../model/profile';
import type {
  Knowledge,
  Metric,
  PositionLevel,
  Profile,
  ScriptIndex,
  ThreadIndex,
} from '../../model/profile';
import { costBy } from '../views/cost/charges';
import { evaluate, testsIn, type RowFacts } from '../filter/evaluate-filter';
import { parseFilter, type Filter } from '../filter/parse-filter';
import { lazy } from '../lazy';
import type { ProfileIndex } from '../indexes/profile-index';
import { memoryNote } from './memory-notes';
import { findMetric, forEachSample, selectSpans } from './sample-spans';
import type { FoundMetric, SampleSpan, SampleVisitor } from './sample-spans';
import type { Grouping } from '../indexes/stack-order';
import { sumStacks, type StackSums } from './stack-sums';
import { hasRow, Sums, type Amount, type RowSums } from './sums';
import { groupThreads, type ThreadGroup } from '../indexes/thread-groups';
import type { Basis, Figure, Selection } from '../view-types';

/** What a filter may ask about each group of a grouping, apart from its figures. */
export type DescribeGroup = (group: number) => RowFacts;

/** A selection applied to a profile: its samples, added up by stack. Every view starts here. */
export class Slice {
  readonly profile: Profile;
  readonly metric: Metric;
  /** What all the selected threads know in the metric's measurement. */
  readonly knows: Knowledge;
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
  /** For each group of threads, a mark on each stack that matches the filter; `null` if all do. */
  readonly matchingGroups = lazy(() =>
    this.groups.map((threads) => ({
      spans: threads.spans,
      matches: this.filtersRows ? this.markMatchingStacks(threads) : null,
    })),
  );

  readonly measured: FoundMetric;
  private readonly filter: Filter | null;
  private readonly groups: ThreadGroup[];

  constructor(
    readonly index: ProfileIndex,
    readonly selection: Selection,
  ) {
    this.profile = index.profile;
    this.measured = findMetric(this.profile, selection.metric);
    this.metric = this.measured.metric;
    this.filter = parseFilter(selection.filter ?? '');
    const tests = this.filter ? testsIn(this.filter) : [];
    this.filtersRows = tests.some(({ field }) => field !== 'thread');
    checkUnits(this.metric, tests);
    const { measurement } = this.measured;
    this.groups = groupThreads(
      index,
      selectSpans(this.profile, measurement, selection),
      this.filter,
    );
    this.knows = this.spans.length > 0 ? knowledgeOfTracks(this.spans) : measurement.knows;
    const { stacks, functions, busy, idle } = this.sumStacks(this.spans);
    this.stacks = stacks;
    this.functions = functions;
    this.busy = busy;
    this.idle = idle;
  }

  allFunctions(): RowSums {
    return functionSums(this);
  }

  get spans(): SampleSpan[] {
    return this.groups.flatMap(({ spans }) => spans);
  }

  get threads(): ThreadIndex[] {
    return this.spans.map(({ thread }) => thread);
  }

  /** What the selected threads know of positions, each level once and the weakest first. */
  get positions(): PositionLevel[] {
    const levels = [this, ...this.spans].map(({ knows }) => knows.positions);
    return POSITION_LEVELS.filter((level) => levels.includes(level));
  }

  /** False for a version of a file other than the chosen one. */
  showsScript(script: ScriptIndex): boolean {
    const siblings = this.index.versions().get(script)?.siblings;
    const number = this.selection.versions?.[this.index.fileOf(script)] ?? 0;
    return !siblings || script === (siblings[number - 1] ?? siblings.at(-1));
  }

  filtersBy(field: string): boolean {
    return this.filter !== null && testsIn(this.filter).some((test) => test.field === field);
  }

  basis(...notes: (string | false)[]): Basis {
    const overlapNote =
      this.metric.addsUp === 'overlapping' &&
      `Values of ${this.metric.name} overlap in time, so a percentage is of their sum, not of the run.`;
    const counts = this.knows.sampleCounts;
    return {
      metric: this.metric,
      totalSamples: counts ? this.busy.samples + this.idle.samples : null,
      idleSamples: counts ? this.idle.samples : null,
      busyValue: this.busy.value,
      notes: [overlapNote, memoryNote(this.metric, this.selection), ...notes].filter(
        (note) => note !== false,
      ),
    };
  }

  figure({ samples, value }: Amount): Figure {
    return {
      samples: this.knows.sampleCounts ? samples : null,
      value,
      share: this.shareOf(value),
    };
  }

  shareOf(value: number): number {
    return this.busy.value > 0 ? value / this.busy.value : 0;
  }

  /** The sums of every group, before the filter is applied to rows. */
  sumBy(grouping: Grouping, stacks: Sums = this.stacks): RowSums {
    return {
      cost: costBy(this.index.charges(), grouping, stacks),
      self: stacks.grouped(grouping.ofStack, grouping.size),
      total: this.totalsBy(grouping, stacks),
    };
  }

  totalsBy(grouping: Grouping, stacks: Sums = this.stacks): Sums {
    return this.index.order().totalsBy(grouping, stacks);
  }

  /** `all` is `sumBy(grouping)`. The groups that the filter turns down come back empty. */
  filtered(grouping: Grouping, all: RowSums, describe: DescribeGroup): RowSums {
    if (!this.filtersRows) {
      return all;
    }
    const { size } = grouping;
    const kept = { cost: new Sums(size), self: new Sums(size), total: new Sums(size) };
    for (const threads of this.groups) {
      const part =
        this.groups.length === 1 ? all : this.sumBy(grouping, this.sumStacks(threads.spans).stacks);
      for (let group = 0; group < size; group++) {
        if (hasRow(part, group) && this.accepts(threads, all, group, describe)) {
          kept.cost.addFrom(group, part.cost, group);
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
        forEachSample(span, this.measured, (row, count, value) => {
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
    sums: RowSums,
    group: number,
    describe: DescribeGroup,
  ): boolean {
    const cost = this.figure(sums.cost.amount(group));
    const self = this.figure(sums.self.amount(group));
    const total = this.figure(sums.total.amount(group));
    const row = { facts: describe(group), cost, self, total };
    return !this.filter || evaluate(this.filter, { thread: threads.names, row }) === true;
  }

  private sumStacks(spans: SampleSpan[]): StackSums {
    return sumStacks(this.index, spans, this.measured, this.selection.region);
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

function checkUnits({ name, unit }: Metric, tests: ReturnType<typeof testsIn>): void {
  const units = tests.flatMap((test) => ('unit' in test ? test.unit : []));
  const wayOut = unit === 'bytes' ? 'a size such as 10MB, or a percentage' : 'a percentage';
  if (unit !== 'ms' && units.includes('ms')) {
    throw new InputError(`${name} is not a time, so filter it by ${wayOut}.`);
  }
  if (unit !== 'bytes' && units.includes('bytes')) {
    throw new InputError(`${name} is not a size, so filter it by ${wayOut}.`);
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

/**
 * Like `perSlice`, for a result that no row filter changes. Slices of the same samples share it.
 */
export function perSamples<T>(compute: (slice: Slice) => T): (slice: Slice) => T {
  return kept((slice) => slice.stacks, compute);
}

/** Like `perSlice`, for a result that no selection changes. All slices of a profile share it. */
export function perProfile<T>(compute: (slice: Slice) => T): (slice: Slice) => T {
  return kept((slice) => slice.index, compute);
}

const functionSums = perSamples((slice): RowSums => ({
  cost: costBy(slice.index.charges(), slice.index.byFunction, slice.stacks),
  self: slice.functions,
  total: slice.totalsBy(slice.index.byFunction),
}));

/** Self sums by frame. */
export const frameSums = perSamples(({ profile, stacks }): Sums =>
  stacks.grouped(profile.stacks.frame, profile.frames.length),
);

export function requireStacks({ knows }: Slice, view: string): void {
  if (!knows.stacks) {
    throw new InputError(`This profile has no call stacks, so it has no ${view}; see its lines.`);
  }
}
