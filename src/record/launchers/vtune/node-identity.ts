import * as v from 'valibot';
import { InputError } from '../../../model/input-error';
import { askNode } from '../../command/ask-node';
import type { Invocation } from '../launcher';
import { isNodeExecutable } from '../../command/find-program';

const IDENTITY =
  'JSON.stringify({ execPath: process.execPath, version: process.version, abi: process.versions.modules, architecture: process.arch })';

const identitySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    execPath: v.string(),
    /** Such as `v24.16.0`. */
    version: v.string(),
    abi: v.string(),
    architecture: v.string(),
  }),
);

export type NodeIdentity = v.InferOutput<typeof identitySchema>;

/** The Node that the command names, or else the one that it will find on PATH. */
export function findTargetNode({ command: [program], ...surroundings }: Invocation): NodeIdentity {
  const node = isNodeExecutable(program) ? program : 'node';
  const output = askNode(node, ['-p', IDENTITY], surroundings);
  const identity = v.safeParse(identitySchema, output.split('\n').at(-1));
  if (!identity.success) {
    throw new InputError(
      `The VTune addon is built for the program's Node, but "${node}" does not run as one; put Node on PATH, or start the command with its path.`,
    );
  }
  return identity.output;
}
