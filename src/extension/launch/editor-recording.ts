import type { DebugProtocol } from '@vscode/debugprotocol';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import {
  ENDED_EVENT,
  STARTED_EVENT,
  STOP_REQUEST,
  type Attributes,
  type Outcome,
  type RecordingStarted,
} from '../../protocol/debug';
import type { Launch, RunEntry } from '../runs/run-entry';
import { COMPARE_WITH, launchOf } from './launcher';

const POLL_MS = 100;
/** After a restart of the machine, the recorder's process id can belong to another program. */
const SAVING_PATIENCE_MS = 120_000;

/** One debug session of Heatline's, as seen in the messages of its adapter. */
export class EditorRecording implements vscode.DebugAdapterTracker {
  readonly launch: Launch;
  readonly attributes: Attributes;
  /** The folder of the entry that the runs are to be compared with. */
  readonly compareWith: string | undefined;
  /** Settles once the recorder has saved what it is going to. */
  readonly outcome: Promise<Outcome>;
  current: RecordingStarted | undefined;
  isStopping = false;
  private end: (outcome: Outcome) => void = () => undefined;

  constructor(
    readonly session: vscode.DebugSession,
    readonly entry: RunEntry,
    private readonly listener: { onStart(started: RecordingStarted): void; onStop(): void },
  ) {
    this.launch = launchOf(session);
    this.attributes = session.configuration as Attributes;
    this.compareWith = session.configuration[COMPARE_WITH] as string | undefined;
    this.outcome = new Promise((resolve) => (this.end = resolve));
  }

  get runCount(): number {
    return this.attributes.request === 'launch' ? Number(this.attributes.repeat ?? 1) : 1;
  }

  async stop(): Promise<void> {
    // The session may be over already, which is as good.
    await this.session.customRequest(STOP_REQUEST).then(undefined, () => undefined);
  }

  onWillReceiveMessage({ command }: DebugProtocol.Request): void {
    if ([STOP_REQUEST, 'terminate', 'disconnect'].includes(command)) {
      this.isStopping = true;
      this.listener.onStop();
    }
  }

  onDidSendMessage({ event, body }: DebugProtocol.Event): void {
    if (event === STARTED_EVENT) {
      this.current = body as RecordingStarted;
      this.listener.onStart(this.current);
    } else if (event === ENDED_EVENT) {
      this.end(body as Outcome);
    }
  }

  onWillStopSession(): void {
    void this.outliveAdapter();
  }

  onExit(): void {
    void this.outliveAdapter();
  }

  /** The editor can end the adapter before the outcome is known. The recorder goes on. */
  private async outliveAdapter(): Promise<void> {
    if (this.current) {
      await recorderEnds(this.current.recorderPid);
    }
    this.end({ stopped: true });
  }
}

/** False if the recorder still runs after a long wait. */
export async function recorderEnds(pid: number): Promise<boolean> {
  for (let waited = 0; waited < SAVING_PATIENCE_MS; waited += POLL_MS) {
    try {
      process.kill(pid, 0);
    } catch {
      return true;
    }
    await delay(POLL_MS);
  }
  return false;
}
