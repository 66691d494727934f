import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import * as v from 'valibot';
import WebSocket from 'ws';
import type { ProcessFacts } from '../../formats/recording/journal';
import { InputError } from '../../model/input-error';
import { TextConnection } from '../session/connection';
import { isCollectingCoverage } from '../session/coverage-check';
import { hasNodeSession } from '../session/node-session';
import { runInThread } from '../session/run-in-thread';
import { entryOf, processName } from '../command/thread-names';
import { ANSWER_PATIENCE_MS, type InspectorAddress } from './inspector-address';
import { checkClosed, explainUnreachable } from './open-inspector';

const RETRY_MS = 10;
const FACTS_EXPRESSION = `(({ pid, argv, version, execArgv, platform }) =>
  ({ pid, argv, version, execArgv, platform, cwd: process.cwd(), uptime: process.uptime(),
    nodeOptions: process.env.NODE_OPTIONS ?? '' }))(process)`;
const factsSchema = v.object({
  pid: v.number(),
  argv: v.pipe(v.array(v.string()), v.nonEmpty()),
  version: v.string(),
  execArgv: v.array(v.string()),
  platform: v.string(),
  cwd: v.string(),
  uptime: v.number(),
  nodeOptions: v.string(),
});

export interface RemoteFacts extends ProcessFacts {
  platform: string;
  cwd: string;
  /** In milliseconds since 1970. */
  startedAt: number;
}

/** A Node.js process at the other end of an inspector's WebSocket. */
export class RemoteProcess {
  readonly connection: TextConnection;
  readonly closed: Promise<void>;
  /** The program is over, and the process waits for its debuggers to leave. */
  readonly exiting: Promise<void>;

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
        address.opened
          ? explainUnreachable(address.opened)
          : `No Node.js inspector answers at ${address.url}; the address changes with each start, so attach by port instead.`,
      );
    }
    return new RemoteProcess(socket, address);
  }

  private constructor(
    private readonly socket: WebSocket,
    readonly address: InspectorAddress,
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

  /** Call it before the profiler is used: from then on, leaving wipes the counts. */
  async checkCoverage(): Promise<void> {
    if (await this.evaluate(`(${String(isCollectingCoverage)})(require('node:vm'))`)) {
      throw new InputError(
        'This process is collecting code coverage, which V8 wipes when a profiler leaves; start it with "heatline record" instead, or without coverage.',
      );
    }
  }

  /** Lets a program that waits under --inspect-brk go. With an interval, its time is sampled already. */
  release(intervalMicroseconds: number | undefined): void {
    const { connection } = this;
    connection.tell('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true });
    if (intervalMicroseconds !== undefined) {
      connection.tell('Profiler.enable');
      connection.tell('Profiler.setSamplingInterval', { interval: intervalMicroseconds });
      connection.tell('Profiler.start');
    }
    connection.tell('Runtime.runIfWaitingForDebugger');
  }

  async facts(): Promise<RemoteFacts> {
    const deadline = performance.now() + ANSWER_PATIENCE_MS;
    // A process that was just released has yet to fill in its `process`.
    while (performance.now() < deadline) {
      const answer = await this.evaluate(FACTS_EXPRESSION);
      if (v.is(factsSchema, answer)) {
        const { pid, argv, version, execArgv, platform, cwd, uptime, nodeOptions } = answer;
        return {
          pid,
          name: processName(argv),
          entry: entryOf(argv),
          nodeVersion: version,
          nodeFlags: execArgv,
          holdsSamples: hasNodeSession(execArgv, { NODE_OPTIONS: nodeOptions }),
          platform,
          cwd,
          startedAt: Date.now() - uptime * 1000,
        };
      }
      await delay(RETRY_MS);
    }
    throw new InputError(
      `What listens at ${this.address.url} did not answer as Node.js does; if it is blocked in a system call, try again later.`,
    );
  }

  /** Leaves the process as it was found, or else gives a sentence that says what is left open. */
  async detach(): Promise<string | undefined> {
    const { opened } = this.address;
    if (opened) {
      // Not at once: that would take the inspector down under this very message.
      await this.evaluate(`void setTimeout(require('node:inspector').close).unref()`);
    }
    this.disconnect();
    await this.closed;
    return opened && checkClosed(opened);
  }

  disconnect(): void {
    this.socket.terminate();
  }

  /** `undefined` if the process fails or does not answer. */
  private evaluate(expression: string): Promise<unknown> {
    return Promise.race([
      runInThread(this.connection, expression, { mayRequire: true }),
      delay(ANSWER_PATIENCE_MS, undefined, { ref: false }),
    ]);
  }
}
