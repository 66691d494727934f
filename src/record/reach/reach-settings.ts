import { constants } from 'node:fs';
import { join } from 'node:path';
import { FIRST_PRELOAD_FILE } from '../../formats/recording/preload-files';
import { flagToRead } from '../command/permission-flags';
import type { LogSettings } from '../logging/log-flags';
import { mayAccess } from '../may-access';

/** Holds the `ReachSettings` as JSON, on the way from one Node process to the next. */
export const REACH_VARIABLE = 'HEATLINE_REACH';

export const FIRST_PRELOAD = join(__dirname, FIRST_PRELOAD_FILE);
export const PRELOAD_FLAG = `--require=${FIRST_PRELOAD}`;

/** What a collector wants in every Node process and thread of a program. */
export interface Payload {
  /** Loaded in this order, before the program's own code. */
  preloads: string[];
  /** What the preloads find in `process.env` while they load. The program never sees them. */
  variables: Record<string, string>;
  /** Other files that the preloads load. */
  readable?: string[];
}

export interface ReachSettings extends Payload {
  /** The recording's folder, which is closed to others unless a preload has opened it. */
  folder: string;
  /** The id of the user who owns that folder, where the system has such ids. */
  user?: number;
  /** Whether the first preload can be read by every user that a process may turn into. */
  isAlwaysReadable: boolean;
  /** With these, each Node also gets the flags for a V8 log. */
  log?: LogSettings;
}

/** What a Node with limited permissions needs in order to load the preloads. */
export function flagsToReadPreloads({ preloads, readable = [] }: Payload): string[] {
  return [FIRST_PRELOAD, ...preloads, ...readable].map(flagToRead);
}

/** For a process that runs as another user than the recorder. */
export function canUseFiles({ folder }: ReachSettings): boolean {
  const { R_OK, W_OK, X_OK } = constants;
  return mayAccess(FIRST_PRELOAD, R_OK) && mayAccess(folder, W_OK | X_OK);
}
