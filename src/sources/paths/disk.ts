import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { pathStyleOf } from './locations';

/** Above any real bundle or source map, and below V8's longest string. */
const LARGEST_FILE_BYTES = 256 * 1024 * 1024;

/** A profile can name anything, and reading a pipe or a device would never end. */
export function isSourceFile(path: string): boolean {
  if (!isAbsolute(path) || pathStyleOf(path).sep !== sep) {
    return false;
  }
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && stats.isFile() && stats.size <= LARGEST_FILE_BYTES;
  } catch {
    return false;
  }
}

/** `undefined` if there is no such file or it cannot be read. */
export function readSourceFile(path: string): string | undefined {
  try {
    return isSourceFile(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}
