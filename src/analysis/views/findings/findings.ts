/** Known causes of slowness. A rule reports only what the samples show, with those samples. */
import { perSlice, type Slice } from '../../slice/slice';
import type { Finding } from '../../view-types';
import { findReactDevelopmentBuild } from './react-build';
import { findRegularExpressions } from './regular-expressions';
import { findRepeatedDeopts } from './repeated-deopts';
import { findStartUp } from './start-up';
import { findSynchronousIo } from './synchronous-io';

const RULES = [
  findReactDevelopmentBuild,
  findRegularExpressions,
  findRepeatedDeopts,
  findSynchronousIo,
  findStartUp,
];

/** A handful of samples can fall anywhere. */
const FEWEST_SAMPLES = 10;

export const findingsOf = perSlice((slice: Slice): Finding[] => {
  const { reads, addsUp } = slice.metric;
  if (reads !== 'duration' || addsUp !== 'sampled') {
    return [];
  }
  return RULES.flatMap((rule) => rule(slice))
    .filter(({ figure }) => (figure.samples ?? Infinity) >= FEWEST_SAMPLES)
    .sort((a, b) => b.figure.value - a.figure.value);
});
