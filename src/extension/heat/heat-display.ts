import * as vscode from 'vscode';
import { runsOf } from '../../protocol/report';
import type { Highlights } from '../../protocol/requests';
import type { RunRef, Shown } from '../../protocol/runs';
import type { ServerConnection } from '../client/server-connection';
import { readServerSettings, type Switches } from '../client/server-settings';
import type { Display, Engine } from '../services';

/** The pause between two looks at a live recording. */
const LIVE_PAUSE_MS = 500;

export class HeatDisplay implements Display, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  private readonly highlightsEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  readonly onDidChangeHighlights = this.highlightsEmitter.event;
  /** Settles once the highlights are those of what is shown. */
  highlightsReady: Promise<void> = Promise.resolve();
  highlights: Highlights | undefined;

  /** Counts the calls of `show` and `clear`. Only the latest may take effect. */
  private turn = 0;
  private showsUnderWay = 0;
  private holds: vscode.Disposable | undefined;
  private liveTimer: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: ServerConnection,
    private readonly engine: Engine,
  ) {
    this.listeners = vscode.Disposable.from(
      server.onDidRestart(() => this.announce()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.switch({})),
      vscode.workspace.onDidChangeConfiguration((event) =>
        event.affectsConfiguration('heatline') ? this.switch({}) : undefined,
      ),
    );
  }

  get shown(): Shown | undefined {
    return this.server.state.shown ?? undefined;
  }

  get isFree(): boolean {
    return this.shown === undefined && this.showsUnderWay === 0;
  }

  get switches(): Switches {
    return this.server.state.settings;
  }

  async show(shown: Shown): Promise<void> {
    const turn = ++this.turn;
    const runs = runsOf(shown);
    const holds = vscode.Disposable.from(...runs.map((run) => this.engine.hold(run)));
    this.showsUnderWay++;
    try {
      await Promise.all(runs.map((run) => this.engine.open(run)));
      if (turn === this.turn) {
        await this.server.request('show', { shown });
      }
    } catch (error) {
      holds.dispose();
      throw error;
    } finally {
      this.showsUnderWay--;
    }
    if (turn !== this.turn) {
      holds.dispose();
      return;
    }
    const isOtherRun = JSON.stringify(runs) !== JSON.stringify(this.shown && runsOf(this.shown));
    this.settle(shown, holds);
    if (isOtherRun && !this.switches.visible) {
      await this.switch({ visible: true });
    }
  }

  clear(): void {
    this.turn++;
    if (this.shown) {
      this.server.request('show', { shown: null }).catch(() => {});
      this.settle(null, undefined);
    }
  }

  /** Sends the settings anew, with these switches changed. */
  async switch(changes: Partial<Switches>): Promise<void> {
    const settings = readServerSettings({ ...this.switches, ...changes });
    this.server.state.settings = settings;
    await this.server.notify('settings', settings);
    this.announce();
  }

  /** Asks for them anew, as after an edit of a file that has hot lines. */
  refreshHighlights(): void {
    const asking = this.shown ? this.server.request('highlights', {}) : Promise.resolve(null);
    const ready: Promise<void> = asking
      .catch(() => null)
      .then((highlights) => {
        if (this.highlightsReady === ready) {
          this.highlights = highlights ?? undefined;
          this.highlightsEmitter.fire();
        }
      });
    this.highlightsReady = ready;
  }

  dispose(): void {
    clearTimeout(this.liveTimer);
    this.listeners.dispose();
  }

  private settle(shown: Shown | null, holds: vscode.Disposable | undefined): void {
    this.holds?.dispose();
    this.holds = holds;
    this.server.state.shown = shown;
    clearTimeout(this.liveTimer);
    if (shown?.kind === 'run' && shown.run.live) {
      this.followLive(shown, shown.run);
    }
    this.announce();
  }

  private followLive(shown: Shown, run: RunRef): void {
    const lookAgain = (): void => {
      if (this.shown === shown) {
        this.announce();
        this.followLive(shown, run);
      }
    };
    this.liveTimer = setTimeout(() => {
      this.engine.open(run).then(lookAgain, lookAgain);
    }, LIVE_PAUSE_MS);
  }

  private announce(): void {
    this.changeEmitter.fire();
    this.refreshHighlights();
  }
}
