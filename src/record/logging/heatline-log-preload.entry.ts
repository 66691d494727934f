// Runs first in every thread of a program that writes a V8 log. It must never break its host.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { processMarkName, UNLOGGED_SUFFIX } from '../../formats/v8-log/folder/log-name';
import { attempt } from '../attempt';
import { isStarter } from '../command/starters';
import { joinPreciseRecording } from '../launchers/precise/join-recording';
import { processName } from '../command/thread-names';
import { LOG_VARIABLE, takeLogFlags, type LogSettings } from './log-flags';
import { markThread, onceWorkerHasItsFile, passOnWorkerNames } from './mark-thread';

function prepareThread(settings: LogSettings): void {
  // The program must not see the flags: `new Worker(file, { execArgv })` would refuse them.
  const flags = takeLogFlags(process.execArgv, settings);
  const hasFlags = flags.length > 0;
  if (!isMainThread) {
    onceWorkerHasItsFile(() => attempt(() => markThread(flags)));
  } else if (!hasFlags && isStarter(process.argv)) {
    return;
  }
  if (isMainThread && hasFlags && process.platform === 'win32') {
    attempt(() =>
      writeFileSync(join(settings.folder, processMarkName(process.pid, Date.now())), ''),
    );
  }
  // What Heatline does before the mark is no part of the run.
  const { precise } = settings;
  if (precise) {
    attempt(() => joinPreciseRecording(precise, hasFlags));
  }
  if (hasFlags || !isMainThread) {
    passOnWorkerNames();
    markThread(flags);
  } else if (!precise) {
    writeFileSync(join(settings.folder, processName(process.argv) + UNLOGGED_SUFFIX), '');
  }
}

// Any step can be refused, such as under `--permission` or once the recording is over.
attempt(() => prepareThread(JSON.parse(process.env[LOG_VARIABLE] ?? '') as LogSettings));
