import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { isRecoverable } from '../../catalog/launchers';
import { runFileName } from '../../protocol/debug';
import { listRunFiles, repetitionsOf, type RunEntry } from '../runs/run-entry';
import { startText } from '../runs/run-nodes';
import type { RunPresenter } from '../runs/run-presenter';
import type { RunStore } from '../runs/run-store';
import { runCli } from './cli';
import { recorderEnds } from './editor-recording';
import { notify, plainLabel } from '../messages';

/** A row of `heatline recover --list --json`. */
interface Leftover {
  folder: string;
  title: string;
  startedAt: string;
  collector: string;
}

/** Turns what a recorder wrote before it died into a run. */
export class Recovery {
  constructor(
    private readonly store: RunStore,
    private readonly presenter: RunPresenter,
  ) {}

  /** Sees to the recordings that ran when this workspace was last closed. */
  async resume(): Promise<void> {
    await this.store.loaded;
    const resumed = this.store.unfinished.map(async (entry) => {
      const { recording } = entry;
      // One that goes on for long belongs to another window.
      if (recording && (await recorderEnds(recording.recorderPid))) {
        await this.finish(entry);
      }
    });
    await Promise.all(resumed);
  }

  /** Stores the runs of an ended recording, or offers to recover what was not saved. */
  async finish(entry: RunEntry): Promise<void> {
    const folder = entry.recording?.folder;
    // A recording's folder is removed once its run is saved.
    if (!folder || !existsSync(folder)) {
      await this.store.finish(entry);
      return;
    }
    const discard = async (): Promise<void> => {
      await runCli('recover', folder, '--discard');
      await this.store.finish(entry);
    };
    if (!isRecoverable(entry.collector)) {
      const advice = `VTune itself may still open the result in ${entry.folder}.`;
      notify('warning', `The recording of ${entry.title} was not saved. ${advice}`, {
        'Delete the Result': discard,
      });
    } else {
      notify('warning', `The recording of ${entry.title} was cut off before it was saved.`, {
        Recover: () => this.recover(folder, entry),
        Discard: discard,
      });
    }
  }

  /** Offers every recording that was cut off on this machine, the command line's too. */
  async choose(): Promise<void> {
    const items = (await listLeftovers()).map((leftover) => ({
      label: plainLabel(leftover.title),
      description: startText(Date.parse(leftover.startedAt)),
      leftover,
    }));
    if (items.length === 0) {
      notify('information', 'No recording was cut off, so there is nothing to recover.');
      return;
    }
    const item = await vscode.window.showQuickPick(items, { title: 'Recover Run' });
    if (item) {
      const { folder, title, startedAt, collector } = item.leftover;
      const entry =
        this.store.unfinished.find(({ recording }) => recording?.folder === folder) ??
        this.store.create({ title, startedAt: Date.parse(startedAt), collector });
      await this.recover(folder, entry);
    }
  }

  private async recover(folder: string, entry: RunEntry): Promise<void> {
    const runNumber = (await listRunFiles(entry.folder)).length + 1;
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Recovering the run…' },
      () => runCli('recover', folder, '-o', join(entry.folder, runFileName(runNumber))),
    );
    await this.store.finish(entry);
    await this.presenter.showRun(repetitionsOf(entry)[runNumber - 1]);
  }
}

async function listLeftovers(): Promise<Leftover[]> {
  return JSON.parse(await runCli('recover', '--list', '--json')) as Leftover[];
}
