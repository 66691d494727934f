import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';

/** The recorder's side of `watchdog.entry.ts`. */
export class Watchdog {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly ended: Promise<void>;

  constructor(programPid: number) {
    this.child = spawn(process.execPath, [join(__dirname, 'watchdog.js'), String(programPid)], {
      // In the editor, `execPath` is Electron.
      env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'pipe', 'ignore'],
      // Windows ends a child with its parent unless it is detached.
      detached: process.platform === 'win32',
      windowsHide: true,
    });
    this.child.stdin.on('error', () => undefined);
    this.ended = new Promise((resolve) => {
      this.child.on('exit', () => resolve()).on('error', () => resolve());
    });
  }

  /**
   * Whether a signal went to the whole process group, as Ctrl-C does, and so to the program.
   * Node does not tell who sent a signal, but the watchdog is in that group and can be asked.
   */
  async sawSignal(): Promise<boolean> {
    if (process.platform === 'win32') {
      return true; // Only the console sends signals there, and to all of its processes.
    }
    const answer = new Promise<boolean>((resolve) => {
      this.child.stdout.once('data', (reply: Buffer) => resolve(reply.includes('y')));
    });
    this.child.stdin.write('?');
    // A signal that comes while the watchdog is starting ends it.
    return Promise.race([answer, this.ended.then(() => this.child.signalCode !== null)]);
  }

  dismiss(): void {
    this.child.kill('SIGKILL');
  }
}
