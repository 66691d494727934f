/**
 * How the recorder is started in the user's terminal. No variable is left to the editor to set,
 * since PowerShell would keep it for all that the user runs there afterwards.
 */
import { basename, resolve } from 'node:path';
import type { LaunchAttributes } from '../protocol/debug';
import { findExecutable, isNodeExecutable } from '../record/command/find-program';
import { missingNode } from './missing-node';

/** Carries the shell's NODE_OPTIONS past the editor's executable, which drops them on macOS. */
const KEPT_OPTIONS = 'HEATLINE_NODE_OPTIONS';
const KEEP_OPTIONS = `export ${KEPT_OPTIONS}="$NODE_OPTIONS"; unset NODE_OPTIONS`;

/** The words that run a script as Node does. Throws if there is no way to. */
export function nodeInTerminal(attributes: LaunchAttributes, platform: NodeJS.Platform): string[] {
  if (platform === 'win32') {
    // The editor's executable has no console there, so it cannot hand one to the program.
    return [realNode(attributes)];
  }
  const asNode = ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1'];
  return platform === 'darwin'
    ? [...asNode, '/bin/sh', '-c', `${KEEP_OPTIONS}; exec "$0" "$@"`, process.execPath]
    : [...asNode, process.execPath];
}

/** Takes out of the recorder's environment what starting it put in. */
export function restoreEnvironment(env: NodeJS.ProcessEnv): void {
  if (env[KEPT_OPTIONS]) {
    env.NODE_OPTIONS = env[KEPT_OPTIONS];
  }
  delete env[KEPT_OPTIONS];
  delete env.ELECTRON_RUN_AS_NODE;
}

function realNode({ runtimeExecutable = '', cwd = '' }: LaunchAttributes): string {
  const node = isNodeExecutable(runtimeExecutable) ? runtimeExecutable : 'node';
  const path = findExecutable(basename(node) === node ? node : resolve(cwd, node), {
    env: process.env,
  });
  if (!path) {
    throw missingNode(node);
  }
  return path;
}
