/** The precise collector's part of the preload. Any step can be refused, as under `--permission`. */
import Module from 'node:module';
import { isMainThread, setEnvironmentData } from 'node:worker_threads';
import { IS_LOGGED } from '../inspector/helper-protocol';
import { MEASURES } from '../../../catalog/measures';
import type { ProbeSettings } from '../../probes/probe-settings';
import { attempt } from '../../attempt';
import { followDroppedPrivileges } from './dropped-privileges';
import { fallBack, hasFallenBack, loadInspectorPreload } from './fallback';
import { intercept } from '../../wrap-method';
import { LoggedThread } from './logged-thread';
import { obstacleInFlags, obstacleInV8, SILENT_LOG } from './obstacles';
import { OwnLog } from './own-log';
import type { PreciseSettings } from './precise-settings';
import { tendLockedLog, tendLog } from './tend-log';
import { watchDeopts } from './watch-deopts';

/** `hasLogFlags` counts only in the main thread. */
export function joinPreciseRecording(settings: PreciseSettings, hasLogFlags: boolean): void {
  const { probes, whyUnreached } = settings;
  if (!isMainThread && hasFallenBack()) {
    loadInspectorPreload(probes);
  } else if (!isMainThread) {
    new LoggedThread(probes).watchProfiles();
    joinSessions(probes);
  } else if (hasLogFlags) {
    prepareLoggedProcess(settings);
  } else {
    const [major, minor] = process.versions.v8.split('.').map(Number);
    const obstacle = obstacleInFlags(process.execArgv) ?? obstacleInV8(major, minor);
    fallBack(probes, { obstacle: obstacle ?? whyUnreached });
  }
}

function prepareLoggedProcess({ probes }: PreciseSettings): void {
  const { folder } = probes;
  const found = attempt(() => ({ log: OwnLog.find(folder) }));
  if (found && !found.log) {
    // Such as under a `--cpu-prof` that came from an environment file.
    fallBack(probes, { obstacle: SILENT_LOG });
    return;
  }
  const log = found?.log;
  const thread = new LoggedThread(probes, log);
  attempt(() => thread.watchProfiles());
  followDroppedPrivileges(folder);
  declineCompileCache();
  joinSessions(probes);
  const isLogLocked = !log && process.platform === 'win32' && !('permission' in process);
  const wantsDeopts = (log !== undefined || isLogLocked) && probes.measures.includes('time');
  const traces = wantsDeopts ? attempt(() => watchDeopts(folder)) : undefined;
  if (log) {
    tendLog({ log, folder, traces, onSilent: () => thread.handOver(SILENT_LOG) });
  } else if (isLogLocked) {
    tendLockedLog(folder);
  }
}

/** The log alone serves time. A probe that needs an inspector session gets one beside it. */
function joinSessions(probes: ProbeSettings): void {
  if (probes.measures.some((name) => MEASURES[name].needs === 'sessions')) {
    setEnvironmentData(IS_LOGGED, true);
    attempt(() => loadInspectorPreload(probes));
  }
}

/**
 * Node keeps a compile cache for each set of V8 flags, and those of a recording are never the same
 * again. Each recording would pay for writing a cache, and leave it behind unread.
 */
function declineCompileCache(): void {
  const { constants } = Module as { constants?: { compileCacheStatus: { DISABLED: number } } };
  intercept(Module, 'enableCompileCache', () => ({
    status: constants?.compileCacheStatus.DISABLED,
  }));
}
