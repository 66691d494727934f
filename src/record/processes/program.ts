import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../../model/input-error';
import type { Collection } from '../launchers/launcher';
import { endsInTime, GRACE_MS, treeOf, type ProcessTree, type TreeRoot } from './process-tree';
import { Watchdog } from './watchdog';

export type OutputListener = (text: string, stream: 'stdout' | 'stderr') => void;

/** A process that the program left behind may hold its pipes open for ever. */
const LAST_OUTPUT_MS = 500;
/** Wrappers such as npm pass Ctrl-C on, so one key press can arrive twice. */
const ECHO_MS = 1000;

/** Ctrl-C can end a shell before its children have been looked for, so they are known beforehand. */
const CENSUS_MS = 1000;

/** The running command, with all the processes that it starts. */
export class Program {
  /** The status that a shell would report, once the program and any Stop are over. */
  readonly exitCode: Promise<number>;
  readonly pid: number;
  private readonly watchdog: Watchdog;
  private readonly tree: ProcessTree;
  private readonly patience = new AbortController();
  private stopping: { since: number; done: Promise<void> } | undefined;
  private hasExited = false;

  static async start(
    collection: Collection,
    folder: string,
    onOutput?: OutputListener,
  ): Promise<Program> {
    const { command, cwd, env } = collection.invocation;
    const startedAt = Date.now();
    const child = spawn(command[0], command.slice(1), {
      cwd,
      env,
      stdio: onOutput ? ['ignore', 'pipe', 'pipe'] : 'inherit',
      windowsHide: onOutput !== undefined,
    });
    if (child.pid === undefined) {
      const [error] = (await once(child, 'error')) as [NodeJS.ErrnoException];
      throw new InputError(
        `${command[0]} could not be started (${error.code}); check that it is a program that runs here.`,
      );
    }
    collection.started?.(child.pid);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text: string) => onOutput?.(text, stream));
    }
    return new Program(child, { pid: child.pid, startedAt, folder }, collection);
  }

  private constructor(
    child: ChildProcess,
    root: TreeRoot,
    private readonly collection: Collection,
  ) {
    this.pid = root.pid;
    this.watchdog = new Watchdog(root);
    this.tree = treeOf({ ...root, sparesRoot: collection.wrapsProgram });
    this.exitCode = this.waitFor(child);
  }

  get wasStopped(): boolean {
    return this.stopping !== undefined;
  }

  stop(received?: NodeJS.Signals): void {
    if (this.stopping && Date.now() - this.stopping.since > ECHO_MS) {
      this.patience.abort();
    } else if (!this.stopping && !this.hasExited) {
      this.stopping = { since: Date.now(), done: this.endProcesses(received) };
    }
  }

  private async endProcesses(received?: NodeJS.Signals): Promise<void> {
    if (received) {
      await this.tree.findMembers();
    }
    // Many programs take a second Ctrl-C as an order to skip their clean-up.
    const programHasSignal = received !== undefined && (await this.watchdog.sawSignal());
    if (!programHasSignal) {
      await this.flush();
      this.tree.signal(received ?? 'SIGINT');
    }
    const graceTimer = setTimeout(() => this.patience.abort(), GRACE_MS);
    if (!(await endsInTime(this.tree, this.patience.signal))) {
      await this.flush();
      this.tree.signal('SIGKILL');
    }
    clearTimeout(graceTimer);
  }

  private async flush(): Promise<void> {
    // Stop must work even if the collector is in trouble, which `collect` then reports.
    await this.collection.flush?.().catch(() => undefined);
    await this.tree.findMembers();
  }

  private async waitFor(child: ChildProcess): Promise<number> {
    const census = setInterval(() => this.tree.noteChildren(), CENSUS_MS);
    const closed = new Promise((resolve) => child.on('close', resolve));
    const exitCode = await new Promise<number>((resolve) => {
      child.on('exit', (code, signal) => {
        resolve(signal ? 128 + constants.signals[signal] : Number(code));
      });
      // cross-spawn reports a command that Windows' shell did not find in place of the exit.
      child.on('error', () => resolve(1));
    });
    this.hasExited = true;
    this.tree.rootEnded();
    this.watchdog.rootEnded();
    clearInterval(census);
    await this.stopping?.done;
    this.watchdog.dismiss();
    await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
    child.stdout?.destroy();
    child.stderr?.destroy();
    return exitCode;
  }
}
