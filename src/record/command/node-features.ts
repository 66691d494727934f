import { realpathSync } from 'node:fs';
import { cacheEntry } from '../../formats/io/file-cache';
import { askNode } from './ask-node';
import { attempt } from '../attempt';
import type { Surroundings } from '../launchers/launcher';

export interface NodeFeatures {
  /** The real executable, also if a version manager's wrapper was asked. */
  execPath: string;
  v8: [major: number, minor: number];
  /** Every V8 flag that it takes, without the dashes, and whether it is on by default. */
  flags: Map<string, boolean>;
}

/** Such as `  --maglev (enable …)`, and on the next line `type: bool  default: --no-maglev`. */
const FLAG_HELP = /^ {2}--([\w-]+) .*\r?\n\s+type: \S+\s+default: (\S*)/gm;
const IDENTITY = 'process.versions.v8 + " " + process.execPath';
const CACHE_KIND = 'node-flags-1';

const known = new Map<string, NodeFeatures | undefined>();

/** Asks a Node what it is, since one flag that it does not know would end it at its start. */
export function featuresOf(
  executable: string,
  surroundings: Surroundings,
): NodeFeatures | undefined {
  // A version manager picks its Node by the folder.
  const key = `${executable}\n${surroundings.cwd}`;
  if (!known.has(key)) {
    known.set(key, findFeatures(executable, surroundings));
  }
  return known.get(key);
}

/** Only a real Node has an entry in the cache: a wrapper may start another one each time. */
function findFeatures(executable: string, surroundings: Surroundings): NodeFeatures | undefined {
  const cached = recall(executable);
  if (cached) {
    return cached;
  }
  const ask = (...args: string[]): string => askNode(executable, args, surroundings);
  const identity = /^(\d+)\.(\d+)\S* (.+)$/m.exec(ask('--print', IDENTITY));
  if (!identity) {
    return undefined;
  }
  const [, major, minor, execPath] = identity;
  return (
    recall(execPath) ??
    remember({ execPath, v8: [Number(major), Number(minor)], flags: flagsIn(ask('--v8-options')) })
  );
}

function flagsIn(help: string): Map<string, boolean> {
  const flags = new Map<string, boolean>();
  for (const [, name, defaultValue] of help.matchAll(FLAG_HELP)) {
    flags.set(name, defaultValue === `--${name}`);
  }
  return flags;
}

type StoredNode = [major: number, minor: number, flags: [string, boolean][]];

function recall(executable: string): NodeFeatures | undefined {
  return attempt(() => {
    const text = cacheEntry(CACHE_KIND, executable).read()?.toString();
    const [major, minor, flags] = JSON.parse(text ?? '') as StoredNode;
    return { execPath: realpathSync(executable), v8: [major, minor], flags: new Map(flags) };
  });
}

function remember(node: NodeFeatures): NodeFeatures {
  // No flags at all means that the question failed, which it may not do again.
  if (node.flags.size > 0) {
    const stored: StoredNode = [...node.v8, [...node.flags]];
    cacheEntry(CACHE_KIND, node.execPath).write(JSON.stringify(stored));
  }
  return node;
}
