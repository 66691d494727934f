// Where Windows' Node is, and how it is started: under Wine on Linux, and directly on Windows.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { TOOLS } from '../support/nodes';

export const IS_WINE = process.platform !== 'win32';
export const WINDOWS_NODE = IS_WINE ? join(TOOLS, 'node-windows', 'node.exe') : process.execPath;
const PREFIX = join(TOOLS, 'wine-prefix');

export const WINE_ENV = {
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  // Without this, Wine offers to download .NET and a browser, and adds entries to the desktop's menu.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  // Wine reads file names in the locale's encoding.
  LC_ALL: 'C.UTF-8',
};

export function canRunWindowsNode() {
  return !IS_WINE || (which.sync('wine', { nothrow: true }) !== null && existsSync(WINDOWS_NODE));
}

/** A path of this machine as Windows' Node spells it. */
export function toWindows(path: string) {
  return IS_WINE ? `Z:${path.replaceAll('/', '\\')}` : path;
}

/** The project's global set-up. Wine's server ends by itself soon after its last program. */
export default function prepareWine() {
  if (IS_WINE && canRunWindowsNode() && !isWindows10()) {
    wine('winecfg', '-v', 'win10');
  }
}

/** Node refuses to start on the Windows 7 that Wine claims to be at first. */
function isWindows10() {
  return wine(WINDOWS_NODE, '--eval', '0').status === 0;
}

function wine(...args: string[]) {
  return spawnSync('wine', args, { env: { ...process.env, ...WINE_ENV }, stdio: 'ignore' });
}
