import { attempt } from '../attempt';
import { isRunning, listWindowsProcesses } from './process-list';
import type { ProcessTree, TreeRoot } from './process-tree';
import { readRoll } from './roll';
import { membersIn, type DatedProcess, type Tenure } from './windows-listing';

/** Windows dates a process by a clock that moves in steps this long, and so may date it early. */
const CLOCK_STEP_MS = 16;

/**
 * Knows the program's processes in two ways. Its Node processes are on the roll, and the end of one
 * ends those that it started, through libuv's job object. The rest, such as what `cmd.exe` starts,
 * only PowerShell can list. Where that is missing or forbidden, the roll still ends the program.
 */
export class WindowsTree implements ProcessTree {
  private readonly rootTenure: Tenure;
  private listed: DatedProcess[] = [];
  private listedAt = 0;
  private canList = true;
  private isKilling = false;

  constructor(private readonly root: TreeRoot) {
    this.rootTenure = { pid: root.pid, from: root.startedAt - CLOCK_STEP_MS, until: Infinity };
  }

  rootEnded(): void {
    this.rootTenure.until = Math.min(this.rootTenure.until, Date.now());
  }

  async findMembers(): Promise<void> {
    const askedAt = Date.now();
    const rollBefore = this.roll();
    const listing = this.canList ? await listWindowsProcesses() : [];
    // A PowerShell that hangs is not waited for twice.
    this.canList = listing.length > 0;
    const onRollThroughout = this.roll().filter((pid) => rollBefore.includes(pid));
    const signed = listing.filter(({ pid }) => onRollThroughout.includes(pid));
    this.listed = membersIn(listing, [
      this.rootTenure,
      ...signed.map((entry) => tenureOf(entry, askedAt)),
      ...this.listed.map((entry) => tenureOf(entry, this.listedAt)),
    ]);
    this.listedAt = askedAt;
  }

  noteChildren(): void {
    // No look is cheap here, and none is needed: a child keeps the id of a parent that has ended.
  }

  /** Windows has no signals: each of them ends a process at once. */
  signal(): void {
    this.isKilling = true;
    this.targets().forEach(kill);
  }

  hasEnded(): boolean {
    const targets = this.targets();
    if (this.isKilling) {
      // A Node that was still starting at the signal signs the roll afterwards.
      targets.forEach(kill);
    }
    return targets.length === 0;
  }

  private roll(): number[] {
    const { folder } = this.root;
    return folder === undefined ? [] : readRoll(folder);
  }

  /** The root comes first, so that it cannot start its children anew. */
  private targets(): number[] {
    const { pid: rootPid, sparesRoot } = this.root;
    this.listed = this.listed.filter(({ pid }) => isRunning(pid));
    // The recorder's handle keeps the root's id from being reused until its end has been heard of.
    const root = this.rootTenure.until === Infinity ? [rootPid] : [];
    const pids = new Set([...root, ...this.listed.map(({ pid }) => pid), ...this.roll()]);
    return [...pids].filter((pid) => isRunning(pid) && !(sparesRoot && pid === rootPid));
  }
}

function tenureOf({ pid, startedAt }: DatedProcess, seenAt: number): Tenure {
  return { pid, from: startedAt, until: Math.max(startedAt, seenAt) };
}

function kill(pid: number): void {
  attempt(() => process.kill(pid, 'SIGKILL'));
}
