/**
 * In a measurement of waits, a sample is one wait of an `await` or `.then`: its stack is that one
 * frame, and its time is when it began. Where waits were sampled, its count is how many it stands for.
 */
import { Column, type NumberArray } from './column';
import type { Measurement, Metric } from './profile';

export const WAITS_METRIC: Metric = {
  name: 'waits',
  unit: 'ms',
  addsUp: 'overlapping',
  reads: 'duration',
  isWaiting: true,
};

/** Further columns of a `SampleTable`. Times are those of one wait, whatever its count. */
export interface WaitColumns {
  duration: Float64Array;
  /** The part of it in which the thread's event loop had nothing to do. */
  idle: Float64Array;
  /** Numbers the runs of async functions in a track. The waits of one run follow one another. */
  call: Int32Array;
  /** The call whose end ended this wait, or `NONE`, and how much of the wait that call lasted. */
  innerCall: Int32Array;
  inner: Float64Array;
  /** 1 if it had not ended when the recording did. Its duration is then up to there. */
  isOpen: Uint8Array;
}

/** The same while they are being read. */
export class WaitList {
  readonly duration = new Column(Float64Array);
  readonly idle = new Column(Float64Array);
  readonly call = new Column(Int32Array);
  readonly innerCall = new Column(Int32Array);
  readonly inner = new Column(Float64Array);
  readonly isOpen = new Column(Uint8Array);

  toColumns(finish: <T extends NumberArray>(column: Column<T>) => T): WaitColumns {
    return {
      duration: finish(this.duration),
      idle: finish(this.idle),
      call: finish(this.call),
      innerCall: finish(this.innerCall),
      inner: finish(this.inner),
      isOpen: finish(this.isOpen),
    };
  }
}

export function hasWaits({ metrics }: Pick<Measurement, 'metrics'>): boolean {
  return metrics.some(({ isWaiting }) => isWaiting);
}
