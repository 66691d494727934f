import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import * as v from 'valibot';
import WebSocket from 'ws';
import type { ProcessFacts } from '../../formats/recording/journal';
import { InputError } from '../../model/input-error';
import { anchorTitle } from '../inspector/anchor';
import { TextConnection } from '../inspector/connection';
import { processName } from '../thread-names';
import { ANSWER_PATIENCE_MS, type InspectorAddress } from './inspector-address';

const RETRY_MS = 10;
const FACTS_EXPRESSION = `(({ pid, argv, version, execArgv, platform }) =>
  ({ pid, argv, version, execArgv, platform, cwd: process.cwd() }))(process)`;
const factsSchema = v.object({
  pid: v.number(),
  argv: v.pipe(v.array(v.string()), v.nonEmpty()),
  version: v.string(),
  execArgv: v.array(v.string()),
  platform: v.string(),
  cwd: v.string(),
});

export interface RemoteFacts extends ProcessFacts {
  platform: string;
  cwd: string;
}

/** A Node.js process at the other end of an inspector's WebSocket. */
export class RemoteProcess {
  readonly connection: TextConnection;
  readonly closed: Promise<void>;
  /** The program is over, and the process waits for its debuggers to leave. */
  readonly exiting: Promise<void>;
  private anchors = 0;

  static async connect(address: InspectorAddress): Promise<RemoteProcess> {
    const socket = new WebSocket(address.url, {
      handshakeTimeout: ANSWER_PATIENCE_MS,
      maxPayload: 0,
      perMessageDeflate: false,
    });
    try {
      await once(socket, 'open');
    } catch {
      throw new InputError(
        `No Node.js inspector answers at ${address.url}; the address changes with each start, so attach by port instead.`,
      );
    }
    return new RemoteProcess(socket, address);
  }

  private constructor(
    private readonly socket: WebSocket,
    private readonly address: InspectorAddress,
  ) {
    this.connection = new TextConnection((text) => socket.send(text));
    this.closed = new Promise((resolve) => socket.on('close', () => resolve()));
    this.exiting = new Promise((resolve) => {
      this.connection.on('NodeRuntime.waitingForDisconnect', resolve);
    });
    socket.on('close', () => this.connection.close());
    socket.on('error', () => socket.terminate());
    socket.on('message', (data: Buffer) => {
      try {
        this.connection.receive(data.toString());
      } catch {
        socket.terminate(); // It does not speak the protocol.
      }
    });
  }

  /** Lets a program that waits under --inspect-brk go, with the profiler already running. */
  release(intervalMicroseconds: number): void {
    const { connection } = this;
    connection.tell('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true });
    connection.tell('Profiler.enable');
    connection.tell('Profiler.setSamplingInterval', { interval: intervalMicroseconds });
    connection.tell('Profiler.start');
    connection.tell('Runtime.runIfWaitingForDebugger');
  }

  async facts(): Promise<RemoteFacts> {
    const deadline = performance.now() + ANSWER_PATIENCE_MS;
    // A process that was just released has yet to fill in its `process`.
    while (performance.now() < deadline) {
      const answer = await this.evaluate(FACTS_EXPRESSION);
      if (v.is(factsSchema, answer)) {
        const { pid, argv, version, execArgv, platform, cwd } = answer;
        const name = processName(argv);
        return { pid, name, nodeVersion: version, nodeFlags: execArgv, platform, cwd };
      }
      await delay(RETRY_MS);
    }
    throw new InputError(
      `What listens at ${this.address.url} did not answer as Node.js does; if it is blocked in a system call, try again later.`,
    );
  }

  /** For the main thread only: code that is evaluated in a worker can hang its `terminate()`. */
  async renewAnchor(): Promise<void> {
    // The debugger's own `profile` is safe from a program that replaces `console`.
    const [next, last] = [this.anchors + 1, this.anchors++].map(anchorTitle);
    await this.evaluate(`profile('${next}'); profileEnd('${last}')`);
  }

  /** Leaves the process as it was found. */
  async detach(): Promise<void> {
    if (this.address.wasOpened) {
      // Not at once: that would take the inspector down under this very message.
      await this.evaluate(`void setTimeout(require('node:inspector').close).unref()`);
    }
    this.disconnect();
    await this.closed;
  }

  disconnect(): void {
    this.socket.terminate();
  }

  /** `undefined` if the process fails or does not answer. */
  private async evaluate(expression: string): Promise<unknown> {
    const options = { expression, includeCommandLineAPI: true, returnByValue: true, silent: true };
    const answer = await Promise.race([
      this.connection.post('Runtime.evaluate', options).catch(() => undefined),
      delay(ANSWER_PATIENCE_MS, undefined, { ref: false }),
    ]);
    return answer?.result?.value;
  }
}
