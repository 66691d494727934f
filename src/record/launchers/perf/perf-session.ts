import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Invocation } from '../launcher';
import { readProcStatus } from '../../processes/process-list';

const POLL_MS = 2;
const STOPPED = 'T';
/** A shell keeps only the variables that it could name itself. */
const SHELL_NAME = /^[a-z_]\w*$/i;

/** The program, but stopped before its first instruction until a `PerfSession` has attached. */
export function heldAtStart(program: Invocation): Invocation {
  const others = Object.entries(program.env)
    .filter(([name, value]) => value !== undefined && !SHELL_NAME.test(name))
    .map(([name, value]) => `${name}=${value}`);
  const command =
    others.length > 0 ? ['env', '--', ...others, ...program.command] : program.command;
  return { ...program, command: ['/bin/sh', '-c', 'kill -STOP $$; exec "$@"', 'sh', ...command] };
}

/**
 * perf runs beside the program, not around it. As the program's parent it would write to its
 * stderr, change its environment, and answer Ctrl-C by sending it SIGTERM.
 */
export class PerfSession {
  private perf: ChildProcess | undefined;
  private ended: Promise<unknown> | undefined;
  private hasAttached = false;

  /**
   * `recording` gives the `perf record` command for a target. What perf says goes to the file
   * `messages`: a pipe would end it before it has finished, should this process be killed.
   */
  constructor(
    private readonly recording: (target: string[]) => Invocation,
    private readonly messages: string,
  ) {}

  /** Samples a process that is `heldAtStart`. It is let go even if perf fails. */
  attach(pid: number): void {
    // perf starts `cat` once it is sampling, and finishes its file when `cat` ends. So an echo says
    // that it is ready, and closing the pipe stops it, even if this process is killed.
    const { command, cwd, env } = this.recording(['--pid', String(pid), '--', 'cat']);
    const stderr = openSync(this.messages, 'w');
    const stdio: StdioOptions = ['pipe', 'pipe', stderr];
    const perf = spawn(command[0], command.slice(1), { cwd, env, stdio, detached: true });
    closeSync(stderr);
    // If perf does not start or the pipe breaks, no echo comes, and that is what is reported.
    perf.on('error', () => undefined);
    perf.stdin?.on('error', () => undefined).write('\n');
    const echoed = new Promise((resolve) => perf.stdout?.once('data', resolve)).then(
      () => (this.hasAttached = true),
    );
    this.perf = perf;
    this.ended = new Promise((resolve) => perf.once('close', resolve));
    void Promise.race([echoed, this.ended]).then(() => release(pid));
  }

  /** Gives what perf said if it never got to sample. */
  async finish(): Promise<string | undefined> {
    this.perf?.stdin?.end();
    await this.ended;
    return this.hasAttached ? undefined : readFile(this.messages, 'utf8');
  }
}

/** Lets the program go on once it has stopped itself: SIGCONT is lost if it comes earlier. */
async function release(pid: number): Promise<void> {
  try {
    while (readProcStatus(pid).state !== STOPPED) {
      await delay(POLL_MS);
    }
    process.kill(pid, 'SIGCONT');
  } catch {
    // It was ended before it began.
  }
}
