import { allTracks } from './measurements';
import { NONE, type Profile } from './profile';

/**
 * For each script, when it began to run: the time from the run's start to its first sample in the
 * last thread that ran it. The last thread counts because a watcher can run texts A, B and then A
 * again after an undo, and A must then be the newest.
 */
export function scriptStarts(profile: Profile): number[] {
  const { stacks, frames, functions, scripts, startTime } = profile;
  const starts = scripts.map(() => 0);
  const threadOfStack = new Int32Array(stacks.length).fill(NONE);
  const threadOfScript = new Int32Array(scripts.length).fill(NONE);
  allTracks(profile).forEach(({ samples, thread }) => {
    samples.time?.forEach((time, row) => {
      let stack = samples.stack[row];
      for (; stack !== NONE && threadOfStack[stack] !== thread; stack = stacks.parent[stack]) {
        threadOfStack[stack] = thread;
        const script = functions.script[frames.function[stacks.frame[stack]]];
        if (script !== NONE && threadOfScript[script] !== thread) {
          threadOfScript[script] = thread;
          starts[script] = Math.max(starts[script], time - startTime);
        }
      }
    });
  });
  return starts;
}
