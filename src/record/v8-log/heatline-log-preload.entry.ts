// Runs first in every thread of a program that writes a V8 log. It must never break its host.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { UNLOGGED_SUFFIX } from '../../formats/v8-log/log-name';
import { attempt } from '../attempt';
import { isLauncher } from '../launchers';
import { processName } from '../thread-names';
import { followChildren } from './follow-children';
import { SETTINGS_VARIABLE, takeLogFlags, type LogSettings } from './log-flags';
import { LogInjector } from './log-injector';
import { markThread, onceWorkerHasItsFile } from './mark-thread';

function prepareThread(settings: LogSettings): void {
  // The program must not see the flags: `new Worker(file, { execArgv })` would refuse them.
  const flags = takeLogFlags(process.execArgv, settings);
  const own = flags.length > 0 ? { execPath: process.execPath, flags } : undefined;
  attempt(() => followChildren(new LogInjector(settings, own), settings.folder));
  if (!isMainThread) {
    markThread(flags);
    onceWorkerHasItsFile(() => attempt(() => markThread(flags)));
  } else if (own) {
    markThread(flags);
  } else if (!isLauncher(process.argv)) {
    writeFileSync(join(settings.folder, processName(process.argv) + UNLOGGED_SUFFIX), '');
  }
}

// Any step can be refused, such as under `--permission` or once the recording is over.
attempt(() => prepareThread(JSON.parse(process.env[SETTINGS_VARIABLE] ?? '') as LogSettings));
