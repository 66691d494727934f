import { attempt } from '../attempt';
import { childrenIfCheap, isRunning, listProcesses } from './process-list';
import type { ProcessTree, TreeRoot } from './process-tree';

/** Here an orphan gets a new parent, so a parent's id in a list is always that of the real one. */
export class PosixTree implements ProcessTree {
  private readonly members: Set<number>;

  constructor(private readonly root: TreeRoot) {
    this.members = new Set([root.pid]);
  }

  rootEnded(): void {
    this.members.delete(this.root.pid);
  }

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

  noteChildren(): void {
    this.forgetEnded();
    for (const member of this.members) {
      childrenIfCheap(member).forEach((child) => this.members.add(child));
    }
  }

  signal(signal: NodeJS.Signals): void {
    // One may have just ended.
    this.targets().forEach((pid) => attempt(() => process.kill(pid, signal)));
  }

  hasEnded(): boolean {
    return this.targets().length === 0;
  }

  private targets(): number[] {
    this.forgetEnded();
    return [...this.members].filter((pid) => !(this.root.sparesRoot && pid === this.root.pid));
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
