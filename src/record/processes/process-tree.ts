import { setTimeout as delay } from 'node:timers/promises';
import { childrenIfCheap, isRunning, listProcesses } from './process-list';

/** How long a program may take to shut down before it is killed. */
export const GRACE_MS = 5000;
const POLL_MS = 25;

/** A process and all that it started. A member stays one after its parent has ended. */
export class ProcessTree {
  private readonly members: Set<number>;

  /** With `sparesRoot`, the root is waited for but gets no signal. */
  constructor(
    private readonly root: number,
    private readonly sparesRoot = false,
  ) {
    this.members = new Set([root]);
  }

  /** Call it before a signal: once a parent has ended, nothing leads to its children. */
  async findMembers(): Promise<void> {
    // Without a list, the members that are known can still be stopped.
    const processes = await listProcesses().catch(() => []);
    this.forgetEnded();
    // The loop also visits the members that it adds.
    for (const member of this.members) {
      for (const { pid, parentPid } of processes) {
        if (parentPid === member) {
          this.members.add(pid);
        }
      }
    }
  }

  /** A look that is cheap enough to repeat, and finds nothing on some systems. */
  noteChildren(): void {
    this.forgetEnded();
    for (const member of this.members) {
      childrenIfCheap(member).forEach((child) => this.members.add(child));
    }
  }

  /** Windows has no signals: there, each of them ends a process at once. */
  signal(signal: NodeJS.Signals): void {
    for (const pid of this.targets()) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has just ended.
      }
    }
  }

  /** Whether the processes that get signals all ended before `giveUp` fired. */
  async ends(giveUp: AbortSignal): Promise<boolean> {
    while (this.targets().length > 0) {
      if (giveUp.aborted) {
        return false;
      }
      await delay(POLL_MS);
    }
    return true;
  }

  private targets(): number[] {
    this.forgetEnded();
    return [...this.members].filter((pid) => !(this.sparesRoot && pid === this.root));
  }

  /** The id of an ended process may be given to a stranger. */
  private forgetEnded(): void {
    for (const pid of this.members) {
      if (!isRunning(pid)) {
        this.members.delete(pid);
      }
    }
  }
}
