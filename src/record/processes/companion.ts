import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { join } from 'node:path';

/** Starts another of Heatline's bundles, free of the user's preloads and coverage. */
export function startCompanion(
  bundle: string,
  args: string[],
  options: SpawnOptions,
): ChildProcess {
  return spawn(process.execPath, [join(__dirname, bundle), ...args], {
    // In the editor, `execPath` is Electron.
    env: { ...process.env, NODE_OPTIONS: '', NODE_V8_COVERAGE: '', ELECTRON_RUN_AS_NODE: '1' },
    windowsHide: true,
    ...options,
  });
}
