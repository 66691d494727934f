/**
 * What is slow to learn about a file, such as the symbols of Node, kept in the user's cache folder.
 * The cache only ever saves time: where it cannot be read or written, there is simply no entry.
 */
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

/** Two for each Node, and one for each other library that JavaScript called into. */
const MOST_ENTRIES = 32;
const OTHERS_MAY_WRITE = 0o022;

export interface CacheEntry {
  read(): Buffer | undefined;
  write(content: Uint8Array | string): void;
}

const NO_ENTRY: CacheEntry = { read: () => undefined, write: () => undefined };

/**
 * The entry for `file` as it is now: a file that is changed or replaced gets another.
 * `kind` names the content and its layout, so it changes when they do.
 */
export function cacheEntry(kind: string, file: string): CacheEntry {
  try {
    const folder = privateCacheFolder();
    const path = join(folder, `${kind}-${identityOf(file)}`);
    return { read: () => read(path), write: (content) => write(folder, path, content) };
  } catch {
    return NO_ENTRY;
  }
}

function identityOf(file: string): string {
  const { ino, size, mtimeMs, ctimeMs } = fs.statSync(file);
  const facts = JSON.stringify([fs.realpathSync(file), ino, size, mtimeMs, ctimeMs]);
  return createHash('sha256').update(facts).digest('hex').slice(0, 32);
}

/** Where all of this user's programs keep their caches. */
export function userCacheFolder(env: NodeJS.ProcessEnv): string {
  const named = (process.platform === 'win32' ? env.LOCALAPPDATA : env.XDG_CACHE_HOME) ?? '';
  return isAbsolute(named) ? named : join(homedir(), '.cache');
}

/** Throws if someone else could have put entries there, or if it is in another user's home. */
function privateCacheFolder(): string {
  const parent = userCacheFolder(process.env);
  const folder = join(parent, 'heatline', 'files');
  // Under `sudo`, a folder made in the user's home would be root's, and of no use to the user.
  const nearest = [folder, dirname(folder), parent, dirname(parent)].find((path) =>
    fs.existsSync(path),
  );
  const uid = process.geteuid?.();
  if (!nearest || (uid !== undefined && fs.statSync(nearest).uid !== uid)) {
    throw new Error(`${parent} is not this user's.`);
  }
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (uid !== undefined && fs.statSync(folder).mode & OTHERS_MAY_WRITE) {
    throw new Error(`${folder} is not private.`);
  }
  return folder;
}

function read(path: string): Buffer | undefined {
  try {
    return fs.readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Other recordings may be reading, so an entry appears whole or not at all. */
function write(folder: string, path: string, content: Uint8Array | string): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    try {
      fs.writeFileSync(draft, content, { mode: 0o600 });
      fs.renameSync(draft, path);
    } finally {
      fs.rmSync(draft, { force: true });
    }
    removeOldEntries(folder);
  } catch {
    // Such as on a full disk. The next recording learns the same again.
  }
}

function removeOldEntries(folder: string): void {
  const newestFirst = fs
    .readdirSync(folder)
    .map((name) => join(folder, name))
    .map((path) => ({ path, time: fs.statSync(path).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  newestFirst.slice(MOST_ENTRIES).forEach(({ path }) => fs.rmSync(path));
}
