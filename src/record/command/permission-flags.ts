import { resolve } from 'node:path';
import type { Surroundings } from '../launchers/launcher';
import { hasFlag, valuesOf, type NodeArguments } from './node-arguments';
import { peekAtText } from './peek-at-text';

/** Under one of these, Node ends at its start if it may not read a preload. */
export const PERMISSION_FLAGS = ['--permission', '--experimental-permission'];

export const ENV_FILE_FLAGS = ['--env-file', '--env-file-if-exists'];

/** The line of an environment file that limits permissions. `grep -E` reads it too. */
export const LIMITING_LINE = '^ *(export +)?NODE_OPTIONS *=[^#]*--(experimental-)?permission';

/** Without a limit, Node refuses this flag. */
export function flagToRead(file: string): string {
  return `--allow-fs-read=${file}`;
}

export function hasLimitedPermissions(
  args: NodeArguments,
  { cwd = '', env }: Surroundings,
): boolean {
  if (hasFlag(args, PERMISSION_FLAGS)) {
    return true;
  }
  // A variable of the environment hides that of a file.
  if (env.NODE_OPTIONS !== undefined) {
    return env.NODE_OPTIONS.split(' ').some((word) => PERMISSION_FLAGS.includes(word));
  }
  return valuesOf(args, ENV_FILE_FLAGS)
    .flatMap((file) => peekAtText(resolve(cwd, file)).split('\n'))
    .some((line) => new RegExp(LIMITING_LINE).test(line));
}
