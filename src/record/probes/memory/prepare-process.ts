import { setFlagsFromString } from 'node:v8';
import type { HeapMeasure } from '../../../catalog/measures';

/** Flags that a V8 lacks would be reported on the program's stderr. These are in all since Node 20. */
const FLAGS: Record<HeapMeasure, string[]> = {
  allocations: [],
  // The sampler counts an inlined function as its caller. What stays alive is the same without.
  retained: ['--no-turbo-inlining', '--no-maglev-inlining'],
};

/** For the main thread's preload. V8's flags hold for all threads. */
export function prepareForHeapSampler(measure: HeapMeasure): void {
  FLAGS[measure].forEach((flag) => setFlagsFromString(flag));
}

/** `--heap-prof` has taken the one sampler of each thread before any preload runs. */
export function hasOwnHeapProfile(execArgv: string[], env: NodeJS.ProcessEnv): boolean {
  return [...execArgv, ...(env.NODE_OPTIONS?.split(/\s+/) ?? [])].includes('--heap-prof');
}
