/** Under one of these, Node 20 ends at its start if it may not read a preload. */
export const PERMISSION_FLAGS = ['--permission', '--experimental-permission'];

export function flagToRead(preload: string): string {
  return `--allow-fs-read=${preload}`;
}

/** Node's arguments, with leave to read `preload` if they limit its permissions. */
export function permitting(preload: string, args: string[]): string[] {
  const firstWord = args.findIndex((arg) => !arg.startsWith('-'));
  const nodeFlags = firstWord < 0 ? args : args.slice(0, firstWord);
  // Without a limit, Node refuses the flag.
  const isLimited = nodeFlags.some((flag) => PERMISSION_FLAGS.includes(flag));
  return isLimited ? [flagToRead(preload), ...args] : args;
}
