import { join } from 'node:path';
import { LOG_NAME_PATTERN } from '../../formats/v8-log/folder/log-name';
import { LOG_PRELOAD_FILE } from '../../formats/recording/preload-files';
import { dialectOf, flagNameOf, isNewerThanKnown } from '../../formats/v8-log/v8-versions';
import type { PreciseSettings } from '../launchers/precise/precise-settings';
import type { NodeFeatures } from '../command/node-features';

export const LOG_PRELOAD_PATH = join(__dirname, LOG_PRELOAD_FILE);

/** Holds the `LogSettings` as JSON, for the preload in every process of the program. */
export const LOG_VARIABLE = 'HEATLINE_V8_LOG';

export interface LogSettings {
  /** Takes one log for each thread. */
  folder: string;
  /** What a collector wants besides code and positions. Those that a Node lacks are left out. */
  flags: string[];
  keepAllTiers: boolean;
  /** A Node that has one of these flags of its own gets none of Heatline's. */
  withheldFor?: string[];
  /** Nor then does one whose log may have changed in ways that Heatline does not know. */
  onlyKnownV8?: boolean;
  precise?: PreciseSettings;
}

const POSITION_FLAGS = ['--log-code', '--log-source-position', '--log-source-code'];
/** Heatline's flags run from the log's path to this one, which is how they are found again. */
const LAST_FLAG = '--logfile-per-isolate';

function firstFlag(folder: string): string {
  return `--logfile=${join(folder.replaceAll('%', '%%'), LOG_NAME_PATTERN)}`;
}

function takesFlag(node: NodeFeatures, flag: string): boolean {
  return node.flags.has(flag.replace(/^--(no-)?|=.*/gs, ''));
}

function hasEffect(node: NodeFeatures, flag: string): boolean {
  return flag.startsWith('--no-')
    ? node.flags.get(flag.slice('--no-'.length)) === true
    : takesFlag(node, flag);
}

export function canLogPositions(node: NodeFeatures): boolean {
  return [...POSITION_FLAGS, LAST_FLAG].every((flag) => takesFlag(node, flag));
}

/** `undefined` if this Node cannot log positions. */
export function logFlagsFor(node: NodeFeatures, settings: LogSettings): string[] | undefined {
  if (!canLogPositions(node) || (settings.onlyKnownV8 && isNewerThanKnown(...node.v8))) {
    return undefined;
  }
  const dialect = dialectOf(...node.v8);
  const tiers = settings.keepAllTiers ? [] : dialect.tiersWithoutPositions;
  const turnedOff = [...tiers.map(flagNameOf), ...dialect.misleadingOptimisations];
  const wanted = new Set([...settings.flags, ...turnedOff.map((name) => `--no-${name}`)]);
  return [
    firstFlag(settings.folder),
    ...POSITION_FLAGS,
    ...[...wanted].filter((flag) => hasEffect(node, flag)),
    LAST_FLAG,
  ];
}

/** Removes Heatline's flags from `execArgv` and returns them. None means that nothing is logged. */
export function takeLogFlags(execArgv: string[], { folder }: LogSettings): string[] {
  let taken: string[] = [];
  for (;;) {
    const start = execArgv.indexOf(firstFlag(folder));
    const end = execArgv.indexOf(LAST_FLAG, start);
    if (start < 0 || end < 0) {
      return taken;
    }
    // A parent without the preload passes its own flags on, so they can be there twice.
    taken = execArgv.splice(start, end - start + 1);
  }
}
