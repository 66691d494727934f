import { rename, rm, writeFile } from 'node:fs/promises';
import { InputError } from '../model/input-error';
import { describeSystemError } from './system-error';

type Content = string | Uint8Array | Iterable<string | Uint8Array>;

let temporaryFiles = 0;

/** Whoever opens `path` finds the old file or the whole new one, also after a failure. */
export async function writeAtomically(path: string, content: Content): Promise<void> {
  const temporary = `${path}.${process.pid}-${temporaryFiles++}.tmp`;
  try {
    await writeFile(temporary, content);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    const cause = describeSystemError(error);
    throw cause ? new InputError(`Cannot write ${path} (${cause}); choose another place.`) : error;
  }
}
