import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { JournalFolderReader } from '../../formats/recording/journal-folder-reader';
import type { Profile } from '../../model/profile';
import type { Progress } from '../../model/progress';
import type { Collector } from '../collector';
import { withPreload } from '../environment';
import { isNodeExecutable } from '../find-program';
import { permitting } from '../permission-flags';
import { isRunning } from '../processes/process-list';
import { PRELOAD_FILE, SETTINGS_VARIABLE, type PreloadSettings } from './helper-protocol';
import { FLUSH_SUFFIX, pidOfJournal } from './journal-writer';

/** A thread that is blocked in native code, such as `execSync`, cannot flush. */
const FLUSH_PATIENCE_MS = 2000;
const POLL_MS = 10;

export const inspectorCollector: Collector = {
  prepare({ program, options, folder }) {
    const settings: PreloadSettings = {
      folder,
      intervalMicroseconds: options.intervalMicroseconds,
    };
    const preload = join(__dirname, PRELOAD_FILE);
    const [executable, ...args] = program.command;
    const permitted = isNodeExecutable(executable) ? permitting(preload, args) : args;
    const env = {
      ...withPreload(program.env, preload),
      [SETTINGS_VARIABLE]: JSON.stringify(settings),
    };
    return Promise.resolve({
      invocation: { ...program, command: [executable, ...permitted], env },
      flush: () => flush(folder),
      collect: (progress) => collect(folder, progress),
    });
  },
};

/** The request is a file, which needs no port and no signal, and works on every system. */
async function flush(folder: string): Promise<void> {
  const deadline = performance.now() + FLUSH_PATIENCE_MS;
  const flushes = (await readdir(folder)).map(async (file) => {
    const pid = pidOfJournal(file);
    if (pid === undefined || !isRunning(pid)) {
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

async function collect(folder: string, progress: Progress): Promise<Profile> {
  // Processes that outlive the command give what they have; they stop when the folder goes.
  await flush(folder).catch(() => undefined);
  const reader = new JournalFolderReader(folder);
  const profile = await reader.read(progress);
  const survivors = reader.unfinishedPids.filter(isRunning);
  if (survivors.length > 0) {
    profile.warnings.push(
      `The command ended and left Node.js running (process ${survivors.join(', ')}); the run holds its samples up to then.`,
    );
  }
  if (profile.threads.length === 0 && profile.warnings.length === 0) {
    profile.warnings.push(
      'No Node.js process was sampled: the command started none, ended it at once, or ran it without NODE_OPTIONS or under --permission.',
    );
  }
  return profile;
}
