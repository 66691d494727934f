import { setTimeout as delay } from 'node:timers/promises';
import { PosixTree } from './posix-tree';
import { WindowsTree } from './windows-tree';

/** How long a program may take to shut down before it is killed. */
export const GRACE_MS = 5000;
const POLL_MS = 25;

/** The process that the recorder started. */
export interface TreeRoot {
  pid: number;
  /** Just before it was started, in milliseconds since 1970. */
  startedAt: number;
  /** The recording's folder, if the tree is being recorded. */
  folder?: string;
  /** The root is a tool that runs the program, and gets no signal. */
  sparesRoot?: boolean;
}

/** A process and all that it started. A member stays one after its parent has ended. */
export interface ProcessTree {
  /** From now on the root's id may be a stranger's. */
  rootEnded(): void;
  /** Call it before a signal: once a parent has ended, nothing may lead to its children. */
  findMembers(): Promise<void>;
  /** A look that is cheap enough to repeat, and finds nothing on some systems. */
  noteChildren(): void;
  signal(signal: NodeJS.Signals): void;
  /** Whether all the processes that get signals have ended. */
  hasEnded(): boolean;
}

export function treeOf(root: TreeRoot): ProcessTree {
  return process.platform === 'win32' ? new WindowsTree(root) : new PosixTree(root);
}

/** Whether the tree ended before `giveUp` fired. */
export async function endsInTime(tree: ProcessTree, giveUp: AbortSignal): Promise<boolean> {
  while (!tree.hasEnded()) {
    if (giveUp.aborted) {
      return false;
    }
    await delay(POLL_MS);
  }
  return true;
}

/** Asks the tree to end, and kills what is left of it after the grace period. */
export async function endTree(tree: ProcessTree): Promise<void> {
  await tree.findMembers();
  tree.signal('SIGTERM');
  if (!(await endsInTime(tree, AbortSignal.timeout(GRACE_MS)))) {
    await tree.findMembers();
    tree.signal('SIGKILL');
  }
}
