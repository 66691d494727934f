// What tests need from outside npm. A test that needs one of these says `skipIf(lacks('perf'))`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import { canRunWindowsNode } from '../wine/wine';
import { TOOLS } from './nodes';

export const GO = join(TOOLS, 'go', 'bin', 'go');
export const MACOS_NODE = join(TOOLS, 'node-macos');
export const INTEL_HEADERS = join(TOOLS, 'ittapi', 'include');
/** Profiles from other projects, which are not in this repository. */
export const CORPUS = process.env.HEATLINE_CORPUS ?? resolve(__dirname, '../../../shared/corpus');

export interface Tool {
  isUsable(): boolean;
  /** False where no installing would help, so that CI too does without it. True if absent. */
  canBeHad?(): boolean;
}

const isLinux = () => process.platform === 'linux';
const isOnPath = (name: string) => which.sync(name, { nothrow: true }) !== null;
const perfSucceeds = (...args: string[]) => spawnSync('perf', args).status === 0;
const onLinux = (isThere: () => boolean): Tool => ({
  isUsable: () => isLinux() && isThere(),
  canBeHad: isLinux,
});

export const TEST_TOOLS = {
  perf: {
    isUsable: () =>
      perfSucceeds('record', '-N', '-B', '-e', 'cpu-clock:u', '-o', '/dev/null', 'true'),
    // A perf that is installed and cannot sample is refused by the kernel, as in many containers.
    canBeHad: () => isLinux() && !perfSucceeds('--version'),
  },
  nm: onLinux(() => isOnPath('nm')),
  script: onLinux(() => isOnPath('script')),
  setpriv: onLinux(() => isOnPath('setpriv')),
  'c++': onLinux(() => isOnPath('c++')),
  "Intel's headers": onLinux(() => existsSync(INTEL_HEADERS)),
  "Node's headers": onLinux(() => existsSync(join(dirname(process.execPath), '../include/node'))),
  Wine: { isUsable: canRunWindowsNode, canBeHad: isLinux },
  llvm: onLinux(() => isOnPath('llvm-nm') && isOnPath('llvm-objdump')),
  'Node for macOS': onLinux(() => existsSync(MACOS_NODE)),
  go: { isUsable: () => existsSync(GO) },
  corpus: { isUsable: () => existsSync(CORPUS), canBeHad: () => 'HEATLINE_CORPUS' in process.env },
} satisfies Record<string, Tool>;

/** Whether any of these is missing. In CI, `check-tools.ts` has then failed the run already. */
export function lacks(...names: (keyof typeof TEST_TOOLS)[]) {
  return names.some((name) => !TEST_TOOLS[name].isUsable());
}
