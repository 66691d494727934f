// What `import … from 'heatline'` gives. Its declarations may name only `public-types.ts`.
import { ThreadProfiler } from '../record/self-profiling/thread-profiler';
import { finishedProfile } from './finished-profile';
import type { CpuProfile, ProfilingHandle } from './public-types';

export type { CallNode, CpuProfile, LineCount, ProfilingHandle } from './public-types';

const profiler = new ThreadProfiler();
/** Both are in order: of starting, and of finishing. */
const running = new Set<ProfilingHandle>();
const finished = new Set<CpuProfile>();
let lastId = 0;

/**
 * Starts to profile the calling thread. Several profiles may run at once.
 * If one with this title is running, nothing starts, and its handle is returned.
 */
export function startProfiling(title?: string): ProfilingHandle {
  const namesake = title ? findRunning(title) : undefined;
  if (namesake) {
    return namesake;
  }
  const handle: ProfilingHandle = { id: ++lastId, title, stop: () => stopProfiling(handle) };
  profiler.start(labelOf(handle), (profile) => {
    running.delete(handle);
    finished.add(finishedProfile(handle, profile));
  });
  running.add(handle);
  return handle;
}

/**
 * Stops the profile with this handle, id or title, or else the latest that is running.
 * Gives `undefined` if no such profile is running.
 */
export function stopProfiling(which?: ProfilingHandle | number | string): CpuProfile | undefined {
  const handle = which === undefined ? [...running].at(-1) : findRunning(which);
  if (!handle) {
    return undefined;
  }
  profiler.stop(labelOf(handle));
  return getProfileById(handle.id);
}

/** How many finished profiles are kept. */
export function getProfileCount(): number {
  return finished.size;
}

/** A finished profile by its place in the order of finishing: 0 is the first, -1 the last. */
export function getProfile(index: number): CpuProfile | undefined {
  return [...finished].at(index);
}

export function getProfileById(id: number): CpuProfile | undefined {
  return [...finished].find((profile) => profile.id === id);
}

/** Forgets a finished profile, so that its memory can be freed. Gives whether there was one. */
export function deleteProfile(id: number): boolean {
  const profile = getProfileById(id);
  return profile !== undefined && finished.delete(profile);
}

function findRunning(which: ProfilingHandle | number | string): ProfilingHandle | undefined {
  return [...running].find((handle) => [handle, handle.id, handle.title].includes(which));
}

/** Under `heatline record` or a debugger, the profile also appears there, by this name. */
function labelOf({ id, title }: ProfilingHandle): string {
  return `${title || 'Profile'} #${id}`;
}
