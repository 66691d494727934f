import type { HeapMeasure } from '../../../catalog/measures';
import { ALLOCATED_METRIC, knowledge, RETAINED_METRIC } from '../../../model/measurements';
import { LineGap, type MemoryUse } from '../../../model/profile';
import type { ProfileBuilder, ThreadBuilder } from '../../../model/profile-builder';
import { SampleList } from '../../../model/sample-list';
import type { SamplerTicks } from '../../v8-log/allocations/sampler-ticks';
import type { ScriptLookup } from '../../v8/call-frame';
import type { HeapEntry } from '../journal';
import { dealToLines } from './deal-to-lines';
import { middleOf, toReading, type HeapReading } from './heap-reading';
import { addLastingGrowth, type AddRow } from './lasting-growth';
import { stacksWithoutLines } from './stack-composer';

export const METRIC_OF_MEASURE = { allocations: ALLOCATED_METRIC, retained: RETAINED_METRIC };

/** What a journal says of one thread's heap. */
export class ThreadHeap {
  /** Set if V8's log of the thread is read too. */
  ticks: SamplerTicks | undefined;
  readonly readings: HeapReading[] = [];
  private readonly memory: MemoryUse[] = [];
  private readonly unresolved: HeapEntry[] = [];

  constructor(
    private readonly builder: ProfileBuilder,
    readonly thread: ThreadBuilder,
    private readonly scriptInJournal: ScriptLookup,
  ) {}

  add(entry: HeapEntry): void {
    this.unresolved.push(entry);
  }

  addMemoryUse(use: MemoryUse): void {
    this.memory.push(use);
  }

  /** Names the functions of the new readings. A log's scripts are known only once it has been read. */
  resolve(): void {
    const scriptOf: ScriptLookup = (scriptId, url) =>
      this.ticks?.scriptWithId(scriptId) ?? this.scriptInJournal(scriptId, url);
    for (const entry of this.unresolved.splice(0)) {
      this.readings.push(toReading(entry, this.builder, scriptOf));
    }
  }

  /** Makes the thread's samples anew, since a later reading or tick changes earlier rows. */
  publish(measure: HeapMeasure): void {
    this.resolve();
    const { builder, thread, readings, memory, ticks } = this;
    const samples = new SampleList('events');
    const values = samples.valuesOf(builder.addMetric(METRIC_OF_MEASURE[measure]));
    const addRow: AddRow = (stack, time, amount) => {
      const row = samples.add(stack, time);
      samples.count.set(row, amount.samples);
      values.set(row, amount.bytes);
    };
    const hasLines = measure === 'allocations' && ticks?.givesLines === true;
    if (hasLines) {
      dealToLines(readings, ticks, builder, addRow);
    } else if (measure === 'retained') {
      addLastingGrowth(readings, this.withGap(LineGap.RetainedObject, addRow));
    } else {
      const addToFunction = this.withGap(LineGap.HeapSampler, addRow);
      for (const reading of readings) {
        reading.amounts.forEach((amount, stack) => addToFunction(stack, middleOf(reading), amount));
      }
    }
    samples.startTime = memory.at(0)?.time;
    samples.endTime = memory.at(-1)?.time;
    thread.samples = samples;
    thread.knows = knowledge({ positions: hasLines ? 'every-frame' : 'function' });
    thread.info = { ...thread.info, memory: memory.slice() };
  }

  private withGap(gap: LineGap, addRow: AddRow): AddRow {
    const withoutLines = stacksWithoutLines(this.builder, gap);
    return (stack, time, amount) => addRow(withoutLines(stack), time, amount);
  }
}
