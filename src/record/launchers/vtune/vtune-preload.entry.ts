// Loads the VTune addon in every thread of every Node process of a recording.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { threadId } from 'node:worker_threads';
import {
  PATHS_EXTENSION,
  VTUNE_VARIABLE,
  WARNING_EXTENSION,
  type VtuneSettings,
} from './vtune-settings';

interface Addon {
  isSampling(): boolean;
  isolateAddress(): string;
  /** Reports this isolate's code from now on. With an empty `logPath`, inlining must be off. */
  start(recordPath: string, logPath: string): void;
}

/** Without V8's log, only TurboFan code with nothing inlined has lines that can be trusted. */
const FLAGS_WITHOUT_LOG = ['--no-turbo-inlining', '--no-maglev', '--no-sparkplug'];

function start({ addon: addonPath, abi, folder }: VtuneSettings): void {
  const stem = join(folder, `${process.pid}-${threadId}`);
  const warn = (sentence: string): void => writeFileSync(stem + WARNING_EXTENSION, sentence);
  if (process.versions.modules !== abi) {
    return warn(
      `A process ran on Node ${process.version}, which the addon was not built for, so its JavaScript has no names or lines.`,
    );
  }
  const loaded = { exports: {} as Addon };
  try {
    process.dlopen(loaded, addonPath);
  } catch (error) {
    return warn(
      `A process could not load the addon, so its JavaScript has no names or lines: ${String(error)}`,
    );
  }
  const addon = loaded.exports;
  if (!addon.isSampling()) {
    return warn(
      'VTune did not offer its JIT interface to a process, so its JavaScript has no names or lines.',
    );
  }
  // On Windows V8 lets no one else open its log.
  const isLogLocked = process.platform === 'win32';
  const log = isLogLocked ? undefined : findLog(folder, addon.isolateAddress());
  if (log === undefined) {
    FLAGS_WITHOUT_LOG.forEach((flag) => setFlagsFromString(flag));
    const which = isLogLocked ? 'on Windows' : "that was started without Heatline's V8 flags";
    warn(
      `Inlining was off in a process ${which}, so its small functions cost more than in a plain run.`,
    );
  }
  addon.start(stem + PATHS_EXTENSION, log ?? '');
}

/** A worker's isolate can have the address of one that has ended, so the newest log is taken. */
function findLog(folder: string, isolateAddress: string): string | undefined {
  return readdirSync(folder)
    .filter((name) => name.startsWith(`isolate-${isolateAddress}-${process.pid}-`))
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs)
    .at(-1);
}

try {
  start(JSON.parse(process.env[VTUNE_VARIABLE] ?? '') as VtuneSettings);
} catch {
  // A process can outlive its recording, or be denied the folder. It must run all the same.
}
