import { fstatSync, readSync } from 'node:fs';
import { SelfProfiler, type SelfProfile } from './self-profiler';
import { REGION_HOOK, type HookedRegion, type RegionHook } from '../launchers/precise/region-hook';
import type { LoggedProfiles } from './logged-profiles';

const CHUNK_BYTES = 1 << 16;
const TICK = Buffer.from('\ntick,');

/**
 * Profiles the thread that calls it. Under a precise recording, a CPU profile would silence V8's
 * log and leave a hole in the run, so the profile is cut from that log instead.
 */
export class ThreadProfiler {
  private readonly inspector = new SelfProfiler();
  /** For each profile that runs in the log, what stops it. */
  private readonly stoppers = new Map<string, () => void>();
  private profiles: Promise<LoggedProfiles> | undefined;

  /** `label` is unique. `onFinished` is called before `stop` returns. */
  start(label: string, onFinished: (profile: SelfProfile) => void): void {
    const hook = (process as { [REGION_HOOK]?: RegionHook })[REGION_HOOK];
    const region = hook?.start(label);
    if (region) {
      const finish = this.measure(region);
      this.stoppers.set(label, () => onFinished(finish()));
    } else {
      this.inspector.start(label, onFinished);
    }
  }

  stop(label: string): void {
    const stop = this.stoppers.get(label) ?? (() => this.inspector.stop(label));
    this.stoppers.delete(label);
    stop();
  }

  private measure(region: HookedRegion): () => SelfProfile {
    const { descriptor, id } = region;
    const startedAt = new Date().toISOString();
    const startTime = performance.now();
    const startSize = fstatSync(descriptor).size;
    return () => {
      const durationMs = performance.now() - startTime;
      const isWhole = region.end();
      return {
        durationMs,
        sampleCount: countTicks(descriptor, startSize),
        toProfile: async (title) => {
          this.profiles ??= import('./logged-profiles').then(
            ({ LoggedProfiles }) => new LoggedProfiles(descriptor),
          );
          return (await this.profiles).profileOf(id, { title, startedAt }, isWhole);
        },
      };
    };
  }
}

/** Of the log from `start`, where a record begins, to its present end. */
function countTicks(descriptor: number, start: number): number {
  const end = fstatSync(descriptor).size;
  // Chunks overlap by all but one byte of the word, so that each word is whole in exactly one.
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES + TICK.length - 1);
  let count = 0;
  for (let position = Math.max(start - 1, 0); position < end; position += CHUNK_BYTES) {
    const bytes = chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, position));
    for (let at = bytes.indexOf(TICK); at >= 0; at = bytes.indexOf(TICK, at + 1)) {
      count++;
    }
  }
  return count;
}
