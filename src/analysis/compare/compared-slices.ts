import { InputError } from '../../model/input-error';
import { ALLOCATED_METRIC, allMetrics } from '../../model/measurements';
import type { Change, ComparisonOptions } from './comparison-types';
import { lazy } from '../lazy';
import { findMetric } from '../slice/sample-spans';
import type { Slice } from '../slice/slice';
import type { Amount } from '../slice/sums';
import type { FigureName, Metric } from '../view-types';
import type { ComparedTable } from './compared-table';
import { faultOf, whyNoVerdict } from './incomplete-runs';
import { judge, type Judgement, type Observation, type Pace } from './noise';
import { typicalShift } from './pace';
import type { ComparedRun } from './sides';
import { mean, type Sides } from './statistics';

const DEFAULT_THRESHOLD_PERCENT = 5;
/** A figure that is no count of samples is taken to be exact to this part of its run. */
const RESOLUTION = 0.001;

type Measure = Required<ComparisonOptions>['measure'];
type RowJudgement = Pick<Judgement, 'weight' | 'inBase' | 'inHead'>;

const WHOLE: RowJudgement = { weight: 1, inBase: true, inHead: true };

/** A comparison's options applied to each of its runs. Lists are in the order of the runs. */
export class ComparedSlices {
  readonly slices: Slice[];
  readonly metric: Metric;
  readonly column: FigureName;
  readonly measure: Measure;
  readonly thresholdPercent: number;
  readonly inTurns: boolean;
  /** Each run is of one test, and the test runner's own time is left out. */
  readonly isOfTests: boolean;
  /** Why nothing gets a verdict. */
  readonly withheld: string[];
  /** The factor by which a busy machine delayed the samples of one single run more than the other's. */
  readonly starvation: number;
  private readonly typicalShift = lazy(() => this.findTypicalShift());

  constructor(
    readonly runs: ComparedRun[],
    options: ComparisonOptions,
    private readonly functions: () => ComparedTable,
  ) {
    const profiles = runs.map(({ views }) => views.index.profile);
    this.metric = findMetric(profiles[0], options.metric).metric;
    this.column = options.column ?? 'cost';
    this.measure = options.measure ?? 'value';
    this.thresholdPercent = options.thresholdPercent ?? DEFAULT_THRESHOLD_PERCENT;
    this.inTurns = areInTurns(this.bySide(runs));
    runs.forEach((run) => this.checkMetric(run));
    this.isOfTests = profiles.every(
      (profile) =>
        profile.run.testTime && findMetric(profile, this.metric.name).measurement.knows.time,
    );
    this.slices = runs.map(({ title, views }) => {
      const part = this.isOfTests ? views.index.profile.run.testTime : {};
      const slice = views.slice({ ...part, metric: this.metric.name, filter: options.filter });
      if (this.measure === 'samples' && !slice.knows.sampleCounts) {
        throw new InputError(`${title} has no sample counts; compare it by time or by share.`);
      }
      return slice;
    });
    this.starvation = this.isStretched && runs.length === 2 ? starvationOf(this.slices) : 1;
    this.withheld = options.allowIncomplete ? [] : whyNoVerdict(runs);
  }

  bySide<T>(perRun: T[]): Sides<T> {
    return {
      base: perRun.filter((_, run) => this.runs[run].side === 'base'),
      head: perRun.filter((_, run) => this.runs[run].side === 'head'),
    };
  }

  /** Over both sides, in the chosen measure. */
  meanAmount(amounts: Amount[]): number {
    return mean(amounts.map((amount, run) => inMeasure(this.slices[run], amount, this.measure)));
  }

  judgeRow(amounts: Amount[], judgement: RowJudgement): Change {
    const observations = this.observe(amounts, this.measure);
    return this.judge(observations, { ...judgement, pace: this.paceAround(observations) });
  }

  /** The sum of all rows, in the metric's unit: shares of a whole run cannot differ. */
  judgeSum(): Change {
    const sums = this.slices.map(({ busy }) => busy);
    return this.judge(this.observe(sums, 'value'), WHOLE);
  }

  /** A time of each whole run. It gets the sampling error that it would have at 1 ms a sample. */
  judgeTimes(times: number[]): Change {
    const observations = times.map((ms) => ({ amount: ms, samples: ms, oneSample: 1 }));
    return this.judge(observations, WHOLE);
  }

  private judge(runs: Observation[], judgement: RowJudgement & { pace?: Pace }): Change {
    const { thresholdPercent, inTurns, starvation } = this;
    const change = judge(this.bySide(runs), {
      ...judgement,
      thresholdPercent,
      inTurns,
      starvation,
    });
    return this.withheld.length > 0
      ? { ...change, verdict: 'same', conclusive: false, moreRuns: null }
      : change;
  }

  private observe(amounts: Amount[], measure: Measure): Observation[] {
    return amounts.map((amount, run) => observe(this.slices[run], amount, measure));
  }

  /** A slow machine stretches sampled time, but not bytes, events or waits. */
  private get isStretched(): boolean {
    return this.metric.reads === 'duration' && this.metric.addsUp === 'sampled';
  }

  private paceAround(row: Observation[]): Pace | undefined {
    const { measure, slices } = this;
    if (!this.isStretched || measure === 'share' || slices.length === 2) {
      return undefined;
    }
    const rest = slices.map(
      (slice, run) => inMeasure(slice, slice.busy, measure) - row[run].amount,
    );
    return { rest: this.bySide(rest), typicalShift: this.typicalShift() };
  }

  private findTypicalShift(): number {
    const { items, groupings } = this.functions();
    const sums = this.slices.map(({ stacks }, run) =>
      stacks.grouped(groupings[run].ofStack, items.length),
    );
    const amounts = items.map((_, item) => sums.map((run) => run.amount(item)));
    return typicalShift(amounts.map((perRun) => this.bySide(this.observe(perRun, this.measure))));
  }

  private checkMetric(run: ComparedRun): void {
    if (allMetrics(run.views.index.profile).some(({ name }) => name === this.metric.name)) {
      return;
    }
    // A file that is cut off before its times has counts in their place.
    const cutOff = this.runs.find(({ views }) => views.index.profile.run.cutShort === 'damaged');
    throw new InputError(
      cutOff
        ? `${cutOff.title} ${faultOf(cutOff)}, so it cannot be compared; copy or record it again.`
        : `${run.title} did not measure ${this.metric.name}; compare runs that were recorded the same way.`,
    );
  }
}

/** The sampler waits for a processor as the program does, so its samples then come further apart. */
function starvationOf(slices: Slice[]): number {
  const [a, b] = slices.map(({ busy, profile }) => {
    return busy.value / busy.samples / (profile.run.intervalMicroseconds ?? NaN);
  });
  return Number.isFinite(a / b) && a > 0 ? Math.max(a / b, b / a) : 1;
}

function areInTurns({ base, head }: Sides<ComparedRun>): boolean {
  const turnOf = ({ views }: ComparedRun): string | undefined => views.index.profile.run.turn;
  // A turn is the fingerprint of the two versions, a space, and the round's own id.
  const series = new Set(base.map((run) => turnOf(run)?.split(' ')[0]));
  return (
    series.size === 1 &&
    base.length === head.length &&
    base.every((run, round) => turnOf(run) !== undefined && turnOf(run) === turnOf(head[round]))
  );
}

function inMeasure(slice: Slice, { samples, value }: Amount, measure: Measure): number {
  return { value, samples, share: slice.shareOf(value) }[measure];
}

function observe(slice: Slice, part: Amount, measure: Measure): Observation {
  const amount = inMeasure(slice, part, measure);
  // A row without samples has those of the run as its yardstick.
  const sampled = part.samples > 0 ? part : slice.busy;
  // Each wait is timed, so even a single one is exact.
  const isSampled = slice.metric.addsUp === 'sampled' || measure === 'samples';
  if (!isSampled || !slice.knows.sampleCounts || sampled.samples === 0) {
    return { amount, samples: 1, oneSample: RESOLUTION * inMeasure(slice, slice.busy, measure) };
  }
  const oneSample = inMeasure(slice, sampled, measure) / sampled.samples;
  const group = part === slice.busy ? 1 : samplesPerTick(slice);
  return { amount, samples: part.samples / group, oneSample: oneSample * group };
}

/**
 * Allocations are dealt to lines and to inlined functions by ticks, which are far fewer than the
 * heap sampler's samples: one for about 60, and for 150 where C++ allocates.
 */
function samplesPerTick({ metric, positions }: Slice): number {
  return metric.name === ALLOCATED_METRIC.name && positions.includes('every-frame') ? 150 : 1;
}
