import { NONE } from '../../../model/profile';
import { perSamples } from '../../slice/slice';
import { Sums } from '../../slice/sums';
import { costBy } from './charges';

/** Cost for the frames of own code, and self for the others. */
export const costByFrame = perSamples(({ profile, index, stacks }): Sums => {
  const byFrame = { size: profile.frames.length, ofStack: profile.stacks.frame };
  return costBy(index.charges(), byFrame, stacks);
});

/** The part of each frame's cost that the sources, and not the profiler, put there. */
export const inferredByFrame = perSamples(({ profile, index, stacks }): Sums => {
  const { frame, inferredCaller } = profile.stacks;
  const sums = new Sums(profile.frames.length);
  if (inferredCaller) {
    const inferredPayers = new Set(inferredCaller);
    index.charges().forEach((payer, stack) => {
      if (payer !== NONE && inferredPayers.has(payer)) {
        sums.addFrom(frame[payer], stacks, stack);
      }
    });
  }
  return sums;
});
