import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../../model/input-error';
import { describeSystemError } from './system-error';

type Content = string | Uint8Array | Iterable<string | Uint8Array>;

export class WriteError extends InputError {
  constructor(
    path: string,
    /** Such as `no space left on device`. */
    readonly reason: string,
  ) {
    super(`Cannot write ${path} (${reason}); choose another place.`, 'cannot-write');
  }
}

/** Whoever opens `path` finds the old file or the whole new one, also after a failure. */
export async function writeAtomically(path: string, content: Content): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) {
      // A pipe or a device, such as `/dev/stdout`, is to be written to and never replaced.
      await writeFile(path, content);
    } else {
      await replace(existing ? await realpath(path) : path, content);
    }
  } catch (error) {
    const cause = describeSystemError(error);
    throw cause ? new WriteError(path, cause) : error;
  }
}

async function replace(path: string, content: Content): Promise<void> {
  const temporary = join(
    dirname(path),
    `.heatline-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  try {
    await writeFile(temporary, content);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
