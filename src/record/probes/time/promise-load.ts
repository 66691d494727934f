import type { Protocol } from 'devtools-protocol';
import { PROGRAM_NAME } from '../../../formats/v8/call-frame';

/** V8's own work between two `await`s has these names: the second if no JavaScript has called it. */
const BETWEEN_AWAITS = ['runMicrotasks', PROGRAM_NAME];
/** A loop of bare `await`s has about a third of its samples there, and an HTTP server a twentieth. */
const NOTABLE_SHARE = 0.2;
const FEWEST_SAMPLES = 20;
/** Other native work has the second name too, and can fill a part of one chunk on a busy machine. */
const FEWEST_CHUNKS = 2;

/** Tells whether a thread spends much of its time in promises themselves, which a glance leaves dearer. */
export class PromiseLoad {
  /** As of the last chunk. */
  isHeavy = false;
  private heavyChunks = 0;

  add(chunk: Protocol.Profiler.Profile): void {
    const isHeavyChunk = isHeavyOnPromises(chunk);
    this.heavyChunks += Number(isHeavyChunk);
    this.isHeavy = isHeavyChunk && this.heavyChunks >= FEWEST_CHUNKS;
  }
}

function isHeavyOnPromises({ nodes, samples = [] }: Protocol.Profiler.Profile): boolean {
  const hits = nodes
    .filter(({ callFrame }) => BETWEEN_AWAITS.includes(callFrame.functionName))
    .reduce((sum, { hitCount = 0 }) => sum + hitCount, 0);
  return hits >= Math.max(FEWEST_SAMPLES, NOTABLE_SHARE * samples.length);
}
