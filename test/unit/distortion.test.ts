import { expect, test } from 'vitest';
import { distortionWarnings } from '../../src/record/logging/distortion';
import { drawnProfile } from '../support/drawn-profile';
import { tracksOf } from '../support/tracks';

test.each([
  [{ fromMs: 0, toMs: 500 }, 1],
  [{ fromMs: 500, toMs: 1000 }, 0],
  [{ fromMs: 0, toMs: 500, threads: [1] }, 0],
])('a run of one test is judged on its own time: %j', (testTime, warnings) => {
  const drawing = '500 (profiler)\n500 work:1\n[worker]\n1000 work:1';
  const profile = drawnProfile(drawing, { run: { testTime } });
  // A recording's clock does not start at zero.
  profile.startTime += 1e9;
  for (const { samples } of tracksOf(profile)) {
    samples.time = samples.time!.map((time) => time + 1e9);
  }
  expect(distortionWarnings(profile)).toHaveLength(warnings);
});
