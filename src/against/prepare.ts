import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { withFirstOnPath } from '../record/command/environment';
import type { Surroundings } from '../record/launchers/launcher';
import { endTree, treeOf } from '../record/processes/process-tree';
import { DEPENDENCIES } from './paths';

interface Preparation extends Required<Surroundings> {
  /** A shell reads it. */
  commandLine: string;
  onOutput: (text: string) => void;
  signal?: AbortSignal;
}

/** Runs the command that builds a side, and gives its exit code. As in an npm script, `tsc` is found. */
export async function prepare(preparation: Preparation): Promise<number> {
  const { commandLine, cwd, env, onOutput, signal } = preparation;
  signal?.throwIfAborted();
  const startedAt = Date.now();
  const child = spawn(commandLine, {
    cwd,
    env: withFirstOnPath(env, join(cwd, DEPENDENCIES, '.bin')),
    shell: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const outputs = [child.stdout, child.stderr];
  outputs.forEach((output) => output.setEncoding('utf8').on('data', onOutput));

  const { pid } = child;
  const tree = pid === undefined ? undefined : treeOf({ pid, startedAt });
  child.on('exit', () => tree?.rootEnded());
  let ending: Promise<void> | undefined;
  const stop = (): void => {
    ending = tree && endTree(tree);
  };
  signal?.addEventListener('abort', stop);
  try {
    return await new Promise<number>((resolve, reject) => {
      // A build can leave a daemon that holds the pipes, so `close` may never come.
      child.on('error', reject).on('exit', (code) => setImmediate(resolve, code ?? 1));
    });
  } finally {
    signal?.removeEventListener('abort', stop);
    await ending;
    outputs.forEach((output) => output.destroy());
  }
}
