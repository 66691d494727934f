import { ALLOCATED_METRIC, RETAINED_METRIC } from '../../model/measurements';
import type { Metric } from '../../model/profile';
import type { Selection } from '../view-types';
import { hasTimeRange } from './sample-spans';

const OUTSIDE = 'The contents of Buffers are outside the heap, and are not counted.';

/** What a figure in bytes means, where that is easily mistaken. */
export function memoryNote({ name }: Metric, selection: Selection): string | false {
  const hasRange = hasTimeRange(selection);
  switch (name) {
    case RETAINED_METRIC.name: {
      const what = hasRange
        ? 'what grew in this range and stayed to the end'
        : 'what was alive at the end';
      return `This is ${what}. It names where memory was allocated, not what holds it. ${OUTSIDE}`;
    }
    case ALLOCATED_METRIC.name:
      return (
        hasRange &&
        'The heap was read only now and then, so the ends of a time range may be off by a second or more.'
      );
    default:
      return false;
  }
}
