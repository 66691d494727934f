import { heapMeasureOf, type MeasureName } from '../../catalog/measures';
import type { ThreadFacts } from '../../formats/recording/journal';
import type { Connection } from '../session/connection';
import type { ThreadRecorder, ThreadSettings } from '../session/thread-recorder';
import { HeapRecorder } from './memory/heap-recorder';
import { TimeRecorder } from './time/time-recorder';

/** The probe that a thread's inspector session serves. There is one, since they exclude each other. */
export function recorderFor(
  measures: MeasureName[],
  ...thread: [Connection, ThreadFacts, ThreadSettings]
): ThreadRecorder {
  const heap = heapMeasureOf(measures);
  return heap ? new HeapRecorder(heap, ...thread) : new TimeRecorder(...thread);
}
