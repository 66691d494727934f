import { extname } from 'node:path';
import type { ExportFormat, Run } from '../engine/engine';
import type { SelfProfile } from '../record/self-profiling/self-profiler';
import type { CallNode, CpuProfile, ProfilingHandle } from './public-types';

const FORMAT_OF_ENDING = new Map<string, ExportFormat>([
  ['.cpuprofile', 'cpuprofile'],
  ['.pprof', 'pprof'],
]);

/** Stopping stays quick: the engine is loaded, and the profile analysed, when first asked for. */
export function finishedProfile({ id, title }: ProfilingHandle, taken: SelfProfile): CpuProfile {
  let opened: Promise<Run> | undefined;
  const open = (): Promise<Run> => (opened ??= openRun(taken, title || `Profile ${id}`));
  const tree = async (direction: 'top-down' | 'bottom-up'): Promise<CallNode[]> => {
    const { functionTree } = await import('../engine/function-tree');
    return functionTree(await open(), direction);
  };
  return {
    id,
    title,
    durationMs: taken.durationMs,
    sampleCount: taken.sampleCount,
    topDown: () => tree('top-down'),
    bottomUp: () => tree('bottom-up'),
    async save(path) {
      const format = FORMAT_OF_ENDING.get(extname(path).toLowerCase()) ?? 'heatline';
      await (await open()).export({}, format, path);
    },
  };
}

async function openRun(taken: SelfProfile, title: string): Promise<Run> {
  const { runOf } = await import('../engine/engine');
  return runOf(await taken.toProfile(title), { workspaceFolders: [process.cwd()] });
}
