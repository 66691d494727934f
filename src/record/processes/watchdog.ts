import type { ChildProcessByStdio } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { startCompanion } from './companion';
import type { TreeRoot } from './process-tree';
import { WatchdogWord } from './watchdog-protocol';

/** The recorder's side of `watchdog.entry.ts`. */
export class Watchdog {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly ended: Promise<void>;

  constructor(root: TreeRoot) {
    this.child = startCompanion('watchdog.js', [JSON.stringify(root)], {
      stdio: ['pipe', 'pipe', 'ignore'],
      // Windows ends a child with its parent unless it is detached.
      detached: process.platform === 'win32',
    }) as typeof this.child;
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
      this.child.stdout.once('data', (reply: Buffer) => resolve(reply.includes(WatchdogWord.Yes)));
    });
    this.child.stdin.write(WatchdogWord.DidYouGetSignal);
    // A signal that comes while the watchdog is starting ends it.
    return Promise.race([answer, this.ended.then(() => this.child.signalCode !== null)]);
  }

  rootEnded(): void {
    this.child.stdin.write(WatchdogWord.RootEnded);
  }

  dismiss(): void {
    this.child.kill('SIGKILL');
  }
}
