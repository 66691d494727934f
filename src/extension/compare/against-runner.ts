import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { AgainstJob, AgainstOutcome } from '../../protocol/against';
import type { ComparisonOptions } from '../../protocol/views';
import { launchDefaults } from '../launch/configuration-provider';
import { notify, type Actions } from '../messages';
import { repetitionsOf, type Against, type Launch, type RunEntry } from '../runs/run-entry';
import type { RunPresenter } from '../runs/run-presenter';
import type { RunStore } from '../runs/run-store';
import { recordInTurns, type Answer } from './against-process';

export type Entries = Record<'base' | 'head', RunEntry>;

export interface Plan extends Omit<Against, 'baseline'> {
  launch: Launch;
  /** An earlier result to add runs to, how many a side there may be in all, and how it is looked at. */
  more?: { entries: Entries; runs: number; options: ComparisonOptions };
}

export function folderOf({ workspaceFolder }: Launch): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.workspaceFolders?.find(({ uri }) => uri.path === workspaceFolder);
}

export function workingFolderOf(launch: Launch): string {
  return String(launch.configuration.cwd);
}

/** Records the working tree and another version in turns, lists both, and shows the comparison. */
export class AgainstRunner implements vscode.Disposable {
  private output: vscode.OutputChannel | undefined;
  private isRunning = false;

  constructor(
    private readonly store: RunStore,
    private readonly presenter: RunPresenter,
  ) {}

  async run(plan: Plan): Promise<void> {
    if (this.isRunning) {
      throw new Error(
        'A comparison is being recorded, and a second would disturb it; cancel it first.',
      );
    }
    this.isRunning = true;
    try {
      await this.store.loaded;
      await this.record(plan);
    } finally {
      this.isRunning = false;
    }
  }

  dispose(): void {
    this.output?.dispose();
  }

  private async record(plan: Plan): Promise<void> {
    const { launch, ref } = plan;
    const { name } = launch.configuration;
    const startedAt = Date.now();
    const entries = {
      // The baseline counts as the older, wherever runs are put in order.
      base: this.store.create({ title: `${name} @ ${ref}`, startedAt: startedAt - 1 }),
      head: this.store.create({ title: name, startedAt, launch }),
    };
    const output = (this.output ??= vscode.window.createOutputChannel('Heatline Comparison'));
    output.clear();
    let end: Answer | undefined;
    try {
      // This makes their folders, which only their owner may read.
      await this.store.update(entries.base, {});
      await this.store.update(entries.head, {});
      end = await recordInTurns(this.jobFor(plan, entries), `Comparing with ${ref}`, output);
    } finally {
      await this.store.finish(entries.base);
      await this.store.finish(entries.head);
    }
    if (end?.kind === 'ended') {
      await this.present(plan, entries, end.outcome);
    } else if (end?.kind === 'failed') {
      notify('error', end.problem, this.waysOut(plan, end.missingFile));
    }
  }

  private jobFor({ launch, ref, share, more }: Plan, { base, head }: Entries): AgainstJob {
    const folder = folderOf(launch);
    const settings = vscode.workspace.getConfiguration('heatline.compare', folder);
    const inFolder = (path: string): string =>
      folder ? vscode.Uri.joinPath(folder.uri, path).fsPath : path;
    return {
      configuration: { ...launchDefaults(folder), ...launch.configuration },
      against: ref,
      prepare: settings.get<string>('prepare') || undefined,
      share: [...settings.get<string[]>('share', []).map(inFolder), ...share],
      comparison: more?.options ?? { thresholdPercent: settings.get('threshold') },
      budget: { runs: more?.runs ?? settings.get('maxRuns'), seconds: settings.get('maxSeconds') },
      earlier: more && { base: more.entries.base.paths, head: more.entries.head.paths },
      folders: { base: base.folder, head: head.folder },
    };
  }

  private async present(plan: Plan, entries: Entries, outcome: AgainstOutcome): Promise<void> {
    const { launch, ref, share, more } = plan;
    const { base, head } = entries;
    const earlier = outcome.earlierRounds > 0 ? more?.entries : undefined;
    await this.store.update(base, {
      title: earlier?.base.title ?? `${launch.configuration.name} @ ${outcome.baselineName}`,
    });
    await this.store.update(head, {
      title: earlier?.head.title ?? head.title,
      against: { ref, share, baseline: base.folder },
    });
    await this.presenter.showComparison(
      { base: repetitionsOf(base), head: repetitionsOf(head) },
      more?.options,
    );
    if (earlier) {
      // The new entries hold those runs too, and take their place.
      const { baseline } = this.store;
      if (baseline === earlier.base || baseline === earlier.head) {
        await this.store.setBaseline(baseline === earlier.base ? base : head);
      }
      await this.presenter.delete(earlier.base);
      await this.presenter.delete(earlier.head);
    } else if (more) {
      notify(
        'information',
        'The code has changed since those runs, so the comparison began afresh.',
      );
    }
    await this.presenter.describe(base);
    await this.presenter.describe(head);
  }

  private waysOut(plan: Plan, missingFile: string | undefined): Actions {
    if (missingFile !== undefined) {
      const name = relative(workingFolderOf(plan.launch), missingFile);
      const share = [...plan.share, missingFile];
      return { [`Run This ${name} on Both Sides`]: () => this.run({ ...plan, share }) };
    }
    return {
      'Show Output': () => this.output?.show(),
      'Open Settings': () =>
        vscode.commands.executeCommand('workbench.action.openSettings', 'heatline.compare'),
    };
  }
}
