import {
  BEST_LAUNCHER,
  LAUNCHER_FACTS,
  PLAIN_LAUNCHER,
  type CollectorName,
  type LauncherName,
} from '../../catalog/launchers';
import { MEASURES, type MeasureName } from '../../catalog/measures';
import type { Invocation } from './launcher';
import { LAUNCHERS } from './launchers';

export interface LauncherChoice {
  launcher: LauncherName;
  /** Why `auto` had to take the plain launcher, as a whole sentence. */
  fallbackReason?: string;
}

/** `auto` is the best launcher, if the probes gain from it and nothing stands in its way. */
export function chooseLauncher(
  wanted: CollectorName,
  measures: MeasureName[],
  program: Invocation,
): LauncherChoice {
  if (wanted !== 'auto') {
    return { launcher: wanted };
  }
  const { abilities } = LAUNCHER_FACTS[BEST_LAUNCHER];
  const gains = measures.flatMap((name) => MEASURES[name].gainsFrom ?? []);
  if (!gains.some((ability) => abilities.includes(ability))) {
    return { launcher: PLAIN_LAUNCHER };
  }
  const obstacle = LAUNCHERS[BEST_LAUNCHER].findObstacle?.(program);
  if (!obstacle) {
    return { launcher: BEST_LAUNCHER };
  }
  const fallbackReason = `The ${PLAIN_LAUNCHER} was used, because ${obstacle}.`;
  return { launcher: PLAIN_LAUNCHER, fallbackReason };
}
