/**
 * When optimised code stores a new object in an old one, it runs a write barrier, which has no
 * position. The inspector gives that time to the last position of the compiled function, which may
 * be in a caller that inlined it. Nothing in the profile shows which samples those are, so all that
 * can be done is to say so where such a store is itself hot.
 */
import { allTracks } from '../../model/measurements';
import { FunctionKind, NONE, type Profile } from '../../model/profile';
import type { FunctionText, TextOf } from '../inference/infer-calls';
import { isDependency } from '../paths/locations';

/** In loops that only store, the barrier took up to 14 times as long as the store's own line. */
const HOT_SHARE = 0.02;
/** In a short run, chance alone gives any line that share. */
const FEWEST_SAMPLES = 10;
/** With less garbage collection, what the line stores is more likely to be a number. */
const LEAST_COLLECTING_SHARE = 0.01;
const MOST_NAMED = 3;

/** The hottest lines of own code that store a new object, as `file:line`. */
export function hotStores(resolved: Profile, textOf: TextOf): string[] {
  const { frames, functions, scripts } = resolved;
  const counts = ticksOfFrames(resolved);
  const sampled = [...counts.keys()].filter((frame) => counts[frame] > 0);
  const sumOf = (some: number[]): number => some.reduce((sum, frame) => sum + counts[frame], 0);
  const inScripts = sampled.filter((frame) => functions.script[frames.function[frame]] !== NONE);
  const collecting = sampled.filter((frame) => {
    const kind: FunctionKind = functions.kind[frames.function[frame]];
    return kind === FunctionKind.GarbageCollector;
  });
  const total = sumOf(inScripts);
  if (sumOf(collecting) < LEAST_COLLECTING_SHARE * total) {
    return [];
  }
  return inScripts
    .filter((frame) => counts[frame] >= Math.max(FEWEST_SAMPLES, HOT_SHARE * total))
    .sort((a, b) => counts[b] - counts[a])
    .flatMap((frame) => {
      const [func, line] = [frames.function[frame], frames.line[frame]];
      const { file = '' } = scripts[functions.script[func]];
      const source = line === 0 || isDependency(file) ? undefined : textOf(func);
      return source && storesOn(line, source) ? `${file}:${line}` : [];
    })
    .slice(0, MOST_NAMED);
}

function storesOn(line: number, { outline, code }: FunctionText): boolean {
  const { start, end } = outline.lines.spanOf(line);
  return outline.contentsOf(code).newObjectStores.some((at) => at >= start && at < end);
}

/** Only of the samples whose lines V8's CPU profiler gave. */
function ticksOfFrames({ frames, stacks, measurements }: Profile): Float64Array {
  const counts = new Float64Array(frames.length);
  for (const { samples } of allTracks({ measurements }).filter(({ knows }) => knows.rawTicks)) {
    for (let row = 0; row < samples.length; row++) {
      counts[stacks.frame[samples.stack[row]]] += samples.count?.[row] ?? 1;
    }
  }
  return counts;
}
