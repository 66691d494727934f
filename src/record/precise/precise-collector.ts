import { writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { logFolderReader } from '../../formats/v8-log/log-folder-reader';
import { recordedLogs } from '../../formats/v8-log/log-name';
import type { Profile } from '../../model/profile';
import type { Progress } from '../../model/progress';
import type { Collection, Collector, CollectorContext } from '../collector';
import { isRunning } from '../processes/process-list';
import { fileBeside } from '../recording-folder';
import { withV8Log } from '../v8-log/with-v8-log';

/** V8 writes each record as it happens, so Stop has nothing to flush and a kill loses nothing. */
export const preciseCollector: Collector = {
  prepare: (context) => Promise.resolve(context).then(prepare),
};

function prepare({ program, options, folder }: CollectorContext): Collection {
  // V8 also prints each deoptimisation, to stdout unless it is given a regular file. It aborts if
  // it cannot open that file, so the file is not in `folder`, which a daemon may outlive.
  const traceFile = fileBeside(folder);
  writeFileSync(traceFile, '', { flag: 'wx' });
  const flags = [
    '--prof',
    `--prof-sampling-interval=${options.intervalMicroseconds}`,
    '--prof-include-idle',
    '--log-deopt',
    '--redirect-code-traces',
    `--redirect-code-traces-to=${traceFile}`,
  ];
  return {
    invocation: withV8Log(program, { folder, flags, keepAllTiers: options.keepAllTiers ?? false }),
    collect: (progress) => collect(folder, progress),
  };
}

async function collect(folder: string, progress: Progress): Promise<Profile> {
  const profile = await logFolderReader(folder, Date.now()).read(progress);
  const pids = new Set(recordedLogs(await readdir(folder)).map(({ pid }) => pid));
  const survivors = [...pids].filter(isRunning);
  if (survivors.length > 0) {
    profile.warnings.push(
      `The command ended and left Node.js running (process ${survivors.join(', ')}); V8 cannot stop logging, so it takes disk space until that process ends.`,
    );
  }
  if (profile.threads.length === 0 && profile.warnings.length === 0) {
    profile.warnings.push(
      'No Node.js process was sampled: the command started none, ended it at once, or gave it a --logfile of its own.',
    );
  }
  return profile;
}
