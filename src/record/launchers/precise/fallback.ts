import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { INSPECTOR_PRELOAD_FILE } from '../../../formats/recording/preload-files';
import { PROBE_VARIABLE, type ProbeSettings } from '../../probes/probe-settings';
import { FALLBACK_SUFFIX, type FallbackNote } from '../../../formats/v8-log/folder/fallback-note';
import { processName } from '../../command/thread-names';

export const INSPECTOR_PRELOAD_PATH = join(__dirname, INSPECTOR_PRELOAD_FILE);

/** Workers inherit such data, so those that start later know of the fallback too. */
const HAS_FALLEN_BACK = 'heatline.hasFallenBack';

export function hasFallenBack(): boolean {
  return getEnvironmentData(HAS_FALLEN_BACK) === true;
}

/**
 * Has the inspector collector record this process from now on. Only its main thread may call this.
 * No time is recorded twice, since the inspector's CPU profile silences V8's log.
 */
export function fallBack(
  settings: ProbeSettings,
  why: Pick<FallbackNote, 'obstacle' | 'since'>,
): void {
  const note: FallbackNote = { pid: process.pid, process: processName(process.argv), ...why };
  if (process.platform === 'win32') {
    note.life = [performance.timeOrigin, performance.timeOrigin + performance.now()];
  }
  setEnvironmentData(HAS_FALLEN_BACK, true);
  writeFileSync(join(settings.folder, process.pid + FALLBACK_SUFFIX), JSON.stringify(note));
  loadInspectorPreload(settings);
}

export function loadInspectorPreload(settings: ProbeSettings): void {
  const outer = process.env[PROBE_VARIABLE];
  process.env[PROBE_VARIABLE] = JSON.stringify(settings);
  try {
    module.require(INSPECTOR_PRELOAD_PATH);
  } finally {
    if (outer === undefined) {
      delete process.env[PROBE_VARIABLE];
    } else {
      process.env[PROBE_VARIABLE] = outer;
    }
  }
}
