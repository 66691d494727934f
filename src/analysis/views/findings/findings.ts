/** Known causes of slowness and of growth. A rule reports only what the samples show, with those samples. */
import { RETAINED_METRIC } from '../../../model/measurements';
import { perSlice, type Slice } from '../../slice/slice';
import type { Finding } from '../../view-types';
import { findGrowth } from './growth';
import { findReactDevelopmentBuild } from './react-build';
import { findRegularExpressions } from './regular-expressions';
import { findRepeatedDeopts } from './repeated-deopts';
import { findStartUp } from './start-up';
import { findSynchronousIo } from './synchronous-io';

const RULES_OF_TIME = [
  findReactDevelopmentBuild,
  findRegularExpressions,
  findRepeatedDeopts,
  findSynchronousIo,
  findStartUp,
];

/** A handful of samples can fall anywhere. */
const FEWEST_SAMPLES = 10;

export const findingsOf = perSlice((slice: Slice): Finding[] => {
  const { name, reads, addsUp } = slice.metric;
  if (name === RETAINED_METRIC.name) {
    return findGrowth(slice);
  }
  if (reads !== 'duration' || addsUp !== 'sampled') {
    return [];
  }
  return RULES_OF_TIME.flatMap((rule) => rule(slice))
    .filter(({ figure }) => (figure.samples ?? Infinity) >= FEWEST_SAMPLES)
    .sort((a, b) => b.figure.value - a.figure.value);
});
