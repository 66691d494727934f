import { spawnSync } from 'node:child_process';
import type { Surroundings } from '../launchers/launcher';

const PATIENCE_MS = 20_000;

/** What a Node prints for these arguments; empty if it does not run. A preload cannot await. */
export function askNode(executable: string, args: string[], { cwd, env }: Surroundings): string {
  const { stdout } = spawnSync(executable, args, {
    cwd,
    // The user's preloads must not run an extra time.
    env: { ...env, NODE_OPTIONS: '', NODE_V8_COVERAGE: '' },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: PATIENCE_MS,
    windowsHide: true,
  });
  return stdout?.trim() ?? '';
}
