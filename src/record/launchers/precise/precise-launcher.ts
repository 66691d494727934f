import { constants, rmSync, writeFileSync } from 'node:fs';
import { readdir, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { allocationFlags } from '../../probes/memory/allocation-flags';
import type { MeasureName } from '../../../catalog/measures';
import {
  DISK_FULL_WARNING,
  PreciseFolderReader,
} from '../../../formats/recording/precise-folder-reader';
import { recordedLogs } from '../../../formats/v8-log/folder/log-name';
import { InputError } from '../../../model/input-error';
import type { Profile } from '../../../model/profile';
import type { Progress } from '../../../model/progress';
import { mayAccess } from '../../may-access';
import { probePayload } from '../../probes/probe-settings';
import { NOTHING_SAMPLED, type Collection, type Launcher } from '../launcher';
import type { LaunchContext, RecordingOptions } from '../launcher';
import { flushJournals } from '../inspector/inspector-launcher';
import { runsInRecording } from '../../processes/process-list';
import type { LogSettings } from '../../logging/log-flags';
import { withV8Log } from '../../logging/with-v8-log';
import { findObstacle } from './command-obstacle';
import { INSPECTOR_PRELOAD_PATH } from './fallback';
import { endMarkIn, explainLockedLogs } from './locked-logs';
import { obstructingFlags } from './obstacles';
import { sweepLogs } from './sweep-logs';

const READ_AHEAD_EVERY_MS = 250;
/** With less room than this, some write has failed or is about to. */
const FULL_DISK_BYTES = 64 * 1024;

/** V8 writes each record as it happens, so only a process with a journal has anything to flush. */
export const preciseLauncher: Launcher = {
  findObstacle,
  prepare: (context) => Promise.resolve(context).then(prepare),
  recover,
};

async function recover(
  folder: string,
  progress: Progress,
  measures: MeasureName[] = [],
): Promise<Profile> {
  const reader = new PreciseFolderReader(folder, measures);
  const profile = await reader.readToEnd(progress);
  if (reader.hasLockedLogs) {
    throw new InputError(explainLockedLogs(folder));
  }
  return profile;
}

function prepare({ program, options, measures, folder, isAuto }: LaunchContext): Collection {
  if (process.platform === 'win32' && measures.includes('allocations')) {
    throw new InputError(
      'The lines of allocations take C++ names, which Node.js for Windows lacks; the inspector collector gives their functions.',
      'unusable-collector',
    );
  }
  const { intervalMicroseconds, keepAllTiers = false } = options;
  const probes = { folder, measures, intervalMicroseconds };
  const settings: LogSettings = {
    folder,
    flags: ['--prof', ...tickFlags(measures, options)],
    keepAllTiers,
    withheldFor: obstructingFlags(isAuto),
    onlyKnownV8: isAuto,
    precise: { probes, whyUnreached: whyUnreached(folder) },
  };
  const recording = new PreciseRecording(folder, measures);
  return {
    invocation: withV8Log(program, settings, {
      ...probePayload(probes),
      readable: [INSPECTOR_PRELOAD_PATH],
    }),
    started: () => recording.follow(),
    flush: () => flushJournals(folder),
    collect: (progress) => recording.collect(progress),
    hasMoreToRecover: () => recording.hasLockedLogs,
  };
}

function tickFlags(measures: MeasureName[], options: RecordingOptions): string[] {
  return measures.includes('allocations')
    ? allocationFlags(options)
    : [`--prof-sampling-interval=${options.intervalMicroseconds}`, '--prof-include-idle'];
}

/** A shell reaches Node through a script in `folder`, which a `noexec` mount does not let run. */
function whyUnreached(folder: string): string {
  const script = join(folder, 'may-run');
  writeFileSync(script, '', { mode: 0o700 });
  const mayRun = mayAccess(script, constants.X_OK);
  rmSync(script);
  return mayRun
    ? "its Node was started out of reach of V8's flags, such as by its full path in a shell script"
    : "no script may run in the temporary folder, so V8's flags cannot reach a Node that a shell starts";
}

class PreciseRecording {
  private readonly reader: PreciseFolderReader;
  private readonly ended = new AbortController();
  private following: Promise<void> | undefined;
  private wasDiskFull = false;

  constructor(
    private readonly folder: string,
    measures: MeasureName[],
  ) {
    this.reader = new PreciseFolderReader(folder, measures);
  }

  get hasLockedLogs(): boolean {
    return this.reader.hasLockedLogs;
  }

  /** Reads large logs as they grow, so that the run is saved soon after the program has ended. */
  follow(): void {
    this.following = this.readAheadUntilEnd();
  }

  async collect(progress: Progress): Promise<Profile> {
    const endedAt = Date.now();
    this.ended.abort();
    await this.following;
    await this.checkDisk();
    await flushJournals(this.folder).catch(() => undefined);
    const profile = await this.reader.readToEnd(progress, endedAt);
    const { warnings, threads } = profile;
    if (this.wasDiskFull && !warnings.includes(DISK_FULL_WARNING)) {
      warnings.push(DISK_FULL_WARNING);
      profile.run.cutShort = 'damaged';
    }
    warnings.push(...(await this.leaveSurvivors(profile)));
    if (threads.length === 0 && warnings.length === 0) {
      warnings.push(NOTHING_SAMPLED);
    }
    return profile;
  }

  private async readAheadUntilEnd(): Promise<void> {
    const { signal } = this.ended;
    while (await delay(READ_AHEAD_EVERY_MS, true, { signal, ref: false }).catch(() => false)) {
      await this.checkDisk();
      // A failure is ignored here. If it lasts, the final read fails too and reports it.
      await this.reader.readAhead().catch(() => undefined);
    }
  }

  /** V8 ignores a failed write and goes on once there is room, so its log may not show the loss. */
  private async checkDisk(): Promise<void> {
    const disk = await statfs(this.folder).catch(() => undefined);
    if (disk && disk.blocks > 0) {
      const freeBlocks = process.geteuid?.() === 0 ? disk.bfree : disk.bavail;
      this.wasDiskFull ||= freeBlocks * disk.bsize < FULL_DISK_BYTES;
    }
  }

  /** Sees to the processes that outlive the command, and gives the warning about them. */
  private async leaveSurvivors({ threads }: Profile): Promise<string[]> {
    if (this.hasLockedLogs) {
      writeFileSync(endMarkIn(this.folder), '');
      return [explainLockedLogs(this.folder)];
    }
    const isRunning = (pid: number): boolean => runsInRecording(this.folder, pid);
    const logs = recordedLogs(await readdir(this.folder)).filter(({ pid }) => isRunning(pid));
    sweepLogs(logs.map(({ file, pid }) => ({ path: join(this.folder, file), pid })));
    const pids = new Set(threads.flatMap(({ pid }) => pid ?? []).filter(isRunning));
    logs.forEach(({ pid }) => pids.add(pid));
    return pids.size === 0
      ? []
      : [
          `The command ended and left Node.js running (process ${[...pids].join(', ')}); the run holds its samples up to then, and it runs somewhat slower until it is restarted.`,
        ];
  }
}
