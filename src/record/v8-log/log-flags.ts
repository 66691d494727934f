import { join } from 'node:path';
import { LOG_NAME_PATTERN } from '../../formats/v8-log/log-name';
import { PRELOAD_FILE } from '../../formats/v8-log/thread-mark';
import { dialectOf, flagNameOf } from '../../formats/v8-log/v8-versions';
import type { ProbedNode } from './probe-node';

export const PRELOAD_PATH = join(__dirname, PRELOAD_FILE);

/** Holds the `LogSettings` as JSON, for the preload in every process of the program. */
export const SETTINGS_VARIABLE = 'HEATLINE_V8_LOG';

export interface LogSettings {
  /** Takes one log for each thread. */
  folder: string;
  /** What a collector wants besides code and positions. Those that a Node lacks are left out. */
  flags: string[];
  keepAllTiers: boolean;
}

const POSITION_FLAGS = ['--log-code', '--log-source-position', '--log-source-code'];
/** Heatline's flags run from the log's path to this one, which is how they are found again. */
const LAST_FLAG = '--logfile-per-isolate';

function firstFlag(folder: string): string {
  return `--logfile=${join(folder.replaceAll('%', '%%'), LOG_NAME_PATTERN)}`;
}

/** `undefined` if this Node cannot log positions. */
export function logFlagsFor(node: ProbedNode, settings: LogSettings): string[] | undefined {
  const isKnown = (flag: string): boolean => node.flags.has(flag.replace(/^--(no-)?|=.*/gs, ''));
  if (![...POSITION_FLAGS, LAST_FLAG].every(isKnown)) {
    return undefined;
  }
  const dialect = dialectOf(...node.v8);
  const tiers = settings.keepAllTiers ? [] : dialect.tiersWithoutPositions;
  const turnedOff = [...tiers.map(flagNameOf), ...dialect.misleadingOptimisations]
    .filter((name) => node.flags.get(name))
    .map((name) => `--no-${name}`);
  return [
    firstFlag(settings.folder),
    ...POSITION_FLAGS,
    ...settings.flags.filter(isKnown),
    ...turnedOff,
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
