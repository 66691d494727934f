import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { MeasureName } from '../../../catalog/measures';
import { INSPECTOR_PRELOAD_FILE } from '../../../formats/recording/preload-files';
import { probePayload } from '../../probes/probe-settings';
import { JournalFolderReader } from '../../../formats/recording/journal-folder-reader';
import type { Profile } from '../../../model/profile';
import type { Progress } from '../../../model/progress';
import type { Launcher } from '../launcher';
import { isRunning, runsInRecording } from '../../processes/process-list';
import { reachProgram } from '../../reach/reach-program';
import { FLUSH_SUFFIX, pidOfJournal } from '../../session/journal-writer';

/** A thread that is blocked in native code, such as `execSync`, cannot flush. */
const FLUSH_PATIENCE_MS = 2000;
const POLL_MS = 10;

export const inspectorLauncher: Launcher = {
  prepare({ program, options: { intervalMicroseconds }, measures, folder }) {
    const { preloads, variables } = probePayload({ folder, measures, intervalMicroseconds });
    return Promise.resolve({
      invocation: reachProgram(program, {
        folder,
        preloads: [join(__dirname, INSPECTOR_PRELOAD_FILE), ...preloads],
        variables,
      }),
      flush: () => flushJournals(folder),
      collect: (progress) => collect(folder, measures, progress),
    });
  },
};

/** The request is a file, which needs no port and no signal, and works on every system. */
export async function flushJournals(folder: string): Promise<void> {
  const deadline = performance.now() + FLUSH_PATIENCE_MS;
  const flushes = (await readdir(folder)).map(async (file) => {
    const pid = pidOfJournal(file);
    if (pid === undefined || !runsInRecording(folder, pid)) {
      return;
    }
    const request = join(folder, file + FLUSH_SUFFIX);
    await writeFile(request, '');
    while (existsSync(request) && isRunning(pid) && performance.now() < deadline) {
      await delay(POLL_MS);
    }
  });
  await Promise.all(flushes);
}

async function collect(
  folder: string,
  measures: MeasureName[],
  progress: Progress,
): Promise<Profile> {
  // Processes that outlive the command give what they have; they stop when the folder goes.
  await flushJournals(folder).catch(() => undefined);
  const reader = new JournalFolderReader(folder, measures);
  const profile = await reader.read(progress);
  const survivors = reader.unfinishedPids.filter((pid) => runsInRecording(folder, pid));
  if (survivors.length > 0) {
    profile.warnings.push(
      `The command ended and left Node.js running (process ${survivors.join(', ')}); the run holds its samples up to then.`,
    );
  }
  if (profile.threads.length === 0 && profile.warnings.length === 0) {
    profile.warnings.push(
      'No Node.js process was sampled: the command started none, ended it at once, or ran it under --permission.',
    );
  }
  return profile;
}
