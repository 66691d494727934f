import { basename } from 'node:path';
import { CodedError } from '../catalog/errors';
import { findProgram, isNodeExecutable } from '../record/command/find-program';
import { peekAtText } from '../record/command/peek-at-text';
import type { Surroundings } from '../record/launchers/launcher';

/** The first line of npm, tsx and their like, or the batch file that stands for one on Windows. */
const STARTS_NODE = /^#!.*\benv node\b|"_prog=node"/;
const COMES_WITH_NODE = /^(np[mx]|corepack|pnpm|yarn)$/;

export function missingNode(name: string): CodedError {
  const sentence =
    basename(name) === name
      ? `Node.js was not found: "${name}" is not on the editor's PATH. An editor that is started from the Dock or the Start menu does not see what nvm, fnm or Volta add to a shell; set the path of Node.js, or install it.`
      : `Node.js was not found at ${name}; set its path anew.`;
  return new CodedError(sentence, 'unusable-node');
}

/** Throws if `runtime` is Node, or needs one, and that is not there. */
export function checkNodeIsThere(runtime: string, surroundings: Surroundings): void {
  const node = isNodeExecutable(runtime) ? runtime : 'node';
  if (findProgram(node, surroundings)) {
    return;
  }
  const path = findProgram(runtime, surroundings);
  const needsNode = path ? STARTS_NODE.test(peekAtText(path)) : COMES_WITH_NODE.test(runtime);
  if (node === runtime || needsNode) {
    throw missingNode(node);
  }
}
