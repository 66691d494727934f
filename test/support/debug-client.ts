import { DebugClient } from '@vscode/debugadapter-testsupport';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT, scratchFolder } from './cli';

/** The built debug adapter in its own process, spoken to as an editor would. */
export class AdapterClient extends DebugClient {
  readonly runsFolder = join(scratchFolder(), 'runs');
  readonly adapter = spawn(
    process.execPath,
    [join(ROOT, 'dist', 'debug-adapter.js'), this.runsFolder],
    { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', TMPDIR: scratchFolder('h-') } },
  );
  readonly printed = { stdout: '', stderr: '', console: '' };
  readonly starts = [];
  /** The body of the event that tells how the recording ended. */
  readonly outcome = new Promise((resolve) =>
    this.once('heatlineEnded', ({ body }) => resolve(body)),
  );
  readonly terminated = new Promise((resolve) => this.once('terminated', resolve));

  constructor() {
    super('node', '', 'heatline');
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on('output', ({ body }) => (this.printed[body.category] += body.output));
    this.on('heatlineStarted', ({ body }) => this.starts.push(body));
    onTestFinished(() => void this.adapter.kill());
  }

  runPath(number = 1) {
    return join(this.runsFolder, `${number}.heatline`);
  }

  /** Resolves when the adapter has answered the request, which is once the recording runs. */
  async begin(attributes, request = 'launch') {
    await this.initializeRequest();
    await this.send(request, { name: 'test', ...attributes });
  }

  /** Launches, and waits for the session to end. */
  async runToEnd(attributes) {
    await this.begin(attributes);
    await this.terminated;
    return this.outcome;
  }
}
