import * as vscode from 'vscode';
import type { Attributes, Outcome, RecordingStarted } from '../../protocol/debug';
import type { Launch } from '../runs/run-entry';
import type { RunStore } from '../runs/run-store';
import { EditorRecording } from './editor-recording';
import { isSameLaunch, launchOf } from './launcher';
import { pathWithChosenNode } from './node-path';
import { reportFailure } from '../messages';

const LAST_LAUNCH_KEY = 'lastLaunch';

export interface RecordingListener {
  /** Called for each of the repeated runs. */
  onStart(recording: EditorRecording, started: RecordingStarted): void;
  onEnd(recording: EditorRecording, outcome: Outcome): Promise<void>;
}

/** The recordings that run in this window. Each gets a debug adapter and an entry in the store. */
export class Recordings
  implements vscode.DebugAdapterDescriptorFactory, vscode.DebugAdapterTrackerFactory
{
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** The oldest first, each with the promise that its runs are stored and shown. */
  private readonly running = new Map<EditorRecording, Promise<void>>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly store: RunStore,
    private readonly listener: RecordingListener,
  ) {
    context.subscriptions.push(this.changed);
  }

  get active(): EditorRecording[] {
    return [...this.running.keys()];
  }

  /** Even one that failed: that is the one to try again once its cause is mended. */
  get lastLaunch(): Launch | undefined {
    return this.context.workspaceState.get<Launch>(LAST_LAUNCH_KEY);
  }

  async createDebugAdapterDescriptor(
    session: vscode.DebugSession,
  ): Promise<vscode.DebugAdapterDescriptor> {
    await this.store.loaded;
    const attributes = session.configuration as Attributes;
    const launch = launchOf(session);
    const entry = this.store.create({
      title: attributes.name,
      startedAt: Date.now(),
      collector: attributes.request === 'launch' ? attributes.collector : undefined,
      launch,
    });
    const recording: EditorRecording = new EditorRecording(session, entry, {
      onStart: (started) => this.onStart(recording, started),
      onStop: () => this.changed.fire(),
    });
    this.running.set(recording, this.seeThrough(recording).catch(reportFailure));
    void this.context.workspaceState.update(LAST_LAUNCH_KEY, launch);
    this.changed.fire();
    // For `node`, the editor uses its own, so a missing Node.js can still be reported.
    const adapter = this.context.asAbsolutePath('dist/debug-adapter.js');
    const env = pathWithChosenNode(session.workspaceFolder);
    return new vscode.DebugAdapterExecutable('node', [adapter, entry.folder], { env });
  }

  createDebugAdapterTracker({ id }: vscode.DebugSession): EditorRecording | undefined {
    // A session that is restarted has two recordings for a moment.
    return this.active.findLast(({ session }) => session.id === id);
  }

  /** Stops what still runs of a launch, and waits until its runs are stored. */
  async finish(launch: Launch): Promise<void> {
    for (const [recording, done] of [...this.running]) {
      if (isSameLaunch(recording.launch, launch)) {
        await recording.stop();
        await done;
      }
    }
  }

  private onStart(recording: EditorRecording, started: RecordingStarted): void {
    this.store.update(recording.entry, { recording: started }).catch(reportFailure);
    this.changed.fire();
    this.listener.onStart(recording, started);
  }

  private async seeThrough(recording: EditorRecording): Promise<void> {
    const outcome = await recording.outcome;
    this.running.delete(recording);
    this.changed.fire();
    await this.listener.onEnd(recording, outcome);
  }
}
