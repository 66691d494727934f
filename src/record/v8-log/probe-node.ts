import { askNode } from '../ask-node';
import type { Surroundings } from '../collector';

export interface ProbedNode {
  /** The real executable, also if a version manager's wrapper was asked. */
  execPath: string;
  v8: [major: number, minor: number];
  /** Every V8 flag that it takes, without the dashes, and whether it is on by default. */
  flags: Map<string, boolean>;
}

/** Such as `  --maglev (enable …)`, and on the next line `type: bool  default: --no-maglev`. */
const FLAG_HELP = /^ {2}--([\w-]+) .*\r?\n\s+type: \S+\s+default: (\S*)/gm;
const IDENTITY = 'process.versions.v8 + " " + process.execPath';

const probed = new Map<string, ProbedNode | undefined>();

/** Asks a Node what it is, since one flag that it does not know would end it at its start. */
export function probeNode(executable: string, surroundings: Surroundings): ProbedNode | undefined {
  // A version manager picks its Node by the folder.
  const key = `${executable}\n${surroundings.cwd}`;
  if (!probed.has(key)) {
    probed.set(key, probe(executable, surroundings));
  }
  return probed.get(key);
}

function probe(executable: string, surroundings: Surroundings): ProbedNode | undefined {
  const ask = (...args: string[]): string => askNode(executable, args, surroundings);
  const identity = /^(\d+)\.(\d+)\S* (.+)$/m.exec(ask('--print', IDENTITY));
  if (!identity) {
    return undefined;
  }
  const flags = new Map<string, boolean>();
  for (const [, name, defaultValue] of ask('--v8-options').matchAll(FLAG_HELP)) {
    flags.set(name, defaultValue === `--${name}`);
  }
  return { execPath: identity[3], v8: [Number(identity[1]), Number(identity[2])], flags };
}
