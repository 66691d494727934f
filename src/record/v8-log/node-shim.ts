import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { flagToRead, PERMISSION_FLAGS } from '../permission-flags';
import { PRELOAD_PATH } from './log-flags';

const SHIM_FOLDER_PREFIX = 'node-shim-';
const IS_WINDOWS = process.platform === 'win32';

export function isShim(executable: string): boolean {
  return basename(dirname(executable)).startsWith(SHIM_FOLDER_PREFIX);
}

/** One word for `sh`, or for `cmd.exe` on Windows. */
export function quoteForShell(word: string): string {
  return IS_WINDOWS ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * Writes a script named `node` that starts `execPath` with `flags`, and gives its folder.
 * V8 takes these flags only from the command line, so this is how they reach what a shell starts.
 */
export function writeShim(folder: string, execPath: string, flags: string[]): string {
  const id = createHash('sha256').update(execPath).digest('hex').slice(0, 8);
  const shimFolder = join(folder, SHIM_FOLDER_PREFIX + id);
  const shim = join(shimFolder, IS_WINDOWS ? 'node.cmd' : 'node');
  if (!existsSync(shim)) {
    const command = [execPath, ...flags].map(quoteForShell).join(' ');
    const script = IS_WINDOWS ? `@${command.replaceAll('%', '%%')} %*\r\n` : shellScript(command);
    // Two processes of the program may want the same shim at once.
    const draft = `${shim}.${process.pid}.${threadId}`;
    mkdirSync(shimFolder, { recursive: true });
    writeFileSync(draft, script, { mode: 0o755 });
    renameSync(draft, shim);
  }
  return shimFolder;
}

/** Its loop does what `permitting` does, for arguments that only the shell will see. */
function shellScript(command: string): string {
  return `#!/bin/sh
for word do
  case $word in
    ${PERMISSION_FLAGS.join('|')}) set -- ${quoteForShell(flagToRead(PRELOAD_PATH))} "$@"; break ;;
    -*) ;;
    *) break ;;
  esac
done
exec ${command} "$@"
`;
}
