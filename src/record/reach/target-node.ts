import { realpathSync } from 'node:fs';
import type { Surroundings } from '../launchers/launcher';
import { findExecutable, isNodeExecutable } from '../command/find-program';
import { logFlagsFor, type LogSettings } from '../logging/log-flags';
import { featuresOf } from '../command/node-features';
import { isShim, withoutShims } from './node-shim';

/**
 * A Node with one of these gets no V8 log. A snapshot loads only under the V8 flags that it was
 * built with, and a program that writes a log of its own must keep it.
 */
const FLAGS_AGAINST_LOG = [
  '--snapshot-blob',
  '--build-snapshot',
  '--build-snapshot-config',
  '--logfile',
  '--prof',
];

export function flagsAgainstLog(log: LogSettings | undefined): string[] {
  return [...FLAGS_AGAINST_LOG, ...(log?.withheldFor ?? [])];
}

export interface TargetNode {
  /** What the command's word stands for: a Node, or a version manager's wrapper. */
  path: string;
  /** The executable that `logFlags` suit, which is where `path` leads from the present folder. */
  execPath: string;
  /** None if no log is wanted, or this Node cannot write one. */
  logFlags: string[];
}

/**
 * `undefined` for any other program, and for a shim, which sees to everything itself.
 * `ownLogFlags` save a process that writes a log from asking the Node that it runs on.
 */
export function findNode(
  program: string,
  surroundings: Surroundings,
  log: LogSettings | undefined,
  ownLogFlags: string[] = [],
): TargetNode | undefined {
  // A process that took V8's flags is Node, whatever its name.
  const isOwn = program === process.execPath && ownLogFlags.length > 0;
  if (!isOwn && !isNodeExecutable(program)) {
    return undefined;
  }
  const plain = { ...surroundings, env: withoutShims(surroundings.env) };
  const path = isOwn ? program : findExecutable(program, plain);
  if (!path || isShim(path)) {
    return undefined;
  }
  if (isOwn || (ownLogFlags.length > 0 && realpathSync.native(path) === process.execPath)) {
    return { path, execPath: process.execPath, logFlags: ownLogFlags };
  }
  const features = log && featuresOf(path, plain);
  const logFlags = features && logFlagsFor(features, log);
  return { path, execPath: features?.execPath ?? process.execPath, logFlags: logFlags ?? [] };
}

/** Unless it is known to be Node itself, it may be a wrapper that picks a Node by the folder. */
export function mayBeWrapper({ path, execPath }: TargetNode): boolean {
  return realpathSync.native(path) !== execPath;
}
