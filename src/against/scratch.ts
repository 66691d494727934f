/** The private folder that holds the copies of both sides. */
import { mkdtemp, readdir, realpath, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRunning } from '../record/processes/process-list';

const PREFIX = 'heatline-against-';
const OWNER = new RegExp(`^${PREFIX}(\\d+)-`);
/** Containers can share a temporary folder and not see each other's processes. */
const ABANDONED_AFTER_MS = 6 * 3600_000;

export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  await removeAbandoned();
  // Node reports real paths, and on macOS the temporary folder is behind a link.
  const folder = await realpath(await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`)));
  try {
    return await use(folder);
  } finally {
    await remove(folder);
  }
}

/** A comparison that was killed outright could not clean up after itself. */
async function removeAbandoned(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const pid = OWNER.exec(name)?.[1];
    if (pid !== undefined && !isRunning(Number(pid))) {
      const folder = join(tmpdir(), name);
      const stats = await stat(folder).catch(() => undefined);
      const isOwn = stats !== undefined && stats.uid === (process.getuid?.() ?? stats.uid);
      if (isOwn && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) {
        await remove(folder);
      }
    }
  }
}

/** A file that a stray process holds open must not cost the result. */
async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
