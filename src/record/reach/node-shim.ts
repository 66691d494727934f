/**
 * A shim is a script named `node` that is first on the PATH. It does for what a shell starts what
 * `Injector` does for what Node starts, whatever the shell has done to the environment meanwhile.
 */
import { constants, existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { spellingIn } from '../command/environment';
import { mayAccess } from '../may-access';

const SHIM_FOLDER_PREFIX = 'node-shim-';

const pathByScript = new Map<string, string>();

export function isShim(executable: string): boolean {
  return isShimFolder(dirname(executable));
}

function isShimFolder(folder: string): boolean {
  return basename(folder).startsWith(SHIM_FOLDER_PREFIX);
}

export function withoutShims(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const name = spellingIn(env, 'PATH');
  const folders = env[name]?.split(delimiter).filter((folder) => !isShimFolder(folder));
  return folders ? { ...env, [name]: folders.join(delimiter) } : env;
}

/** Gives the shim's path within `folder`, unless no program may run from there (`noexec`). */
export function writeShim(folder: string, script: string): string | undefined {
  let shim = pathByScript.get(script);
  if (!shim || !existsSync(shim)) {
    const name = process.platform === 'win32' ? 'node.cmd' : 'node';
    shim = join(mkdtempSync(join(folder, SHIM_FOLDER_PREFIX)), name);
    writeFileSync(shim, script, { mode: 0o755 });
    pathByScript.set(script, shim);
  }
  return mayAccess(shim, constants.X_OK) ? shim : undefined;
}
