// The same ten minutes as `long-recording`, with the heap sampler on. Ask for it by name.
import { growthUnder } from './long-recording';
import type { Measurement } from './measure';

export function run(): Measurement[] {
  return growthUnder(['--measure', 'allocations']);
}
