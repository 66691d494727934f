import { InputError } from '../../model/input-error';
import type { Change, ComparisonOptions } from '../comparison-types';
import { findMetric } from '../sample-spans';
import type { Slice } from '../slice';
import type { Amount } from '../sums';
import type { Metric } from '../view-types';
import { judge, mean, type Judgement, type Observation, type Sides } from './noise';
import type { ComparedRun } from './sides';

const DEFAULT_THRESHOLD_PERCENT = 5;

type Measure = Required<ComparisonOptions>['measure'];

/** A comparison's options applied to each of its runs. Lists are in the order of the runs. */
export class ComparedSlices {
  readonly slices: Slice[];
  readonly metric: Metric;
  readonly column: 'self' | 'total';
  readonly measure: Measure;
  readonly thresholdPercent: number;

  constructor(
    readonly runs: ComparedRun[],
    options: ComparisonOptions,
  ) {
    const { profile } = runs[0].views.index;
    this.metric = profile.metrics[findMetric(profile, options.metric)];
    this.column = options.column ?? 'self';
    this.measure = options.measure ?? 'value';
    this.thresholdPercent = options.thresholdPercent ?? DEFAULT_THRESHOLD_PERCENT;
    this.slices = runs.map(({ title, views }) => {
      const { metrics, knows } = views.index.profile;
      if (!metrics.some(({ name }) => name === this.metric.name)) {
        const problem = `${title} did not measure ${this.metric.name}`;
        throw new InputError(`${problem}; compare runs that were recorded the same way.`);
      }
      if (this.measure === 'samples' && !knows.sampleCounts) {
        throw new InputError(`${title} has no sample counts; compare it by time or by share.`);
      }
      return views.slice({ metric: this.metric.name, filter: options.filter });
    });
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

  judge(
    amounts: Amount[],
    judgement: Omit<Judgement, 'thresholdPercent'>,
    measure: Measure = this.measure,
  ): Change {
    const observations = amounts.map((amount, run) => observe(this.slices[run], amount, measure));
    const { thresholdPercent } = this;
    return judge(this.bySide(observations), { ...judgement, thresholdPercent });
  }
}

function inMeasure(slice: Slice, { samples, value }: Amount, measure: Measure): number {
  return { value, samples, share: slice.shareOf(value) }[measure];
}

/** A count of n samples varies by √n. A count of none is as uncertain as one usual sample. */
function observe(slice: Slice, amount: Amount, measure: Measure): Observation {
  const sampled = amount.samples > 0 ? amount : slice.busy;
  const isCounted = slice.profile.knows.sampleCounts && sampled.samples > 0;
  const oneSample = isCounted ? inMeasure(slice, sampled, measure) / sampled.samples : 0;
  return {
    amount: inMeasure(slice, amount, measure),
    samplingVariance: Math.max(amount.samples, 1) * oneSample ** 2,
  };
}
