import type { LauncherName } from '../../catalog/launchers';
import type { Launcher } from './launcher';
import { inspectorLauncher } from './inspector/inspector-launcher';
import { perfLauncher } from './perf/perf-launcher';
import { preciseLauncher } from './precise/precise-launcher';
import { vtuneLauncher } from './vtune/vtune-launcher';

export const LAUNCHERS: Record<LauncherName, Launcher> = {
  inspector: inspectorLauncher,
  precise: preciseLauncher,
  perf: perfLauncher,
  vtune: vtuneLauncher,
};
