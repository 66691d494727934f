import { existsSync } from 'node:fs';
import { basename, format, parse } from 'node:path';

/** Such as `server-20260314-091500.heatline`, in the current folder. It replaces no file. */
export function defaultRunPath(command: string[]): string {
  const script = command.find((word) => /\.[cm]?[jt]sx?$/.test(word));
  const words = script ? [parse(script).name] : [basename(command[0]), ...command.slice(1, 3)];
  const subject = words.join('-').replace(/[^\p{L}\p{N}]+/gu, '-');
  const now = new Date();
  const localTime = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stamp = localTime.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return unusedPath(`${subject.slice(0, 40).replace(/^-|-$/g, '') || 'run'}-${stamp}.heatline`);
}

/** `run.heatline` and 2 give `run-2.heatline`. */
export function numberedPath(path: string, number: number): string {
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}-${number}`, ext });
}

export function unusedPath(path: string): string {
  let candidate = path;
  for (let number = 2; existsSync(candidate); number++) {
    candidate = numberedPath(path, number);
  }
  return candidate;
}
