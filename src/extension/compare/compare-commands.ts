/** Commands that record for a comparison, or act on the one that is shown. */
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { DEBUG_TYPE } from '../../protocol/debug';
import type { Shown } from '../../protocol/runs';
import type { Commands } from '../commands';
import { currentFileTarget } from '../launch/launch-targets';
import { launchAgain } from '../launch/launcher';
import type { Recordings } from '../launch/recordings';
import { checkTrust, notify } from '../messages';
import type { Launch, RunEntry } from '../runs/run-entry';
import type { RunPresenter } from '../runs/run-presenter';
import type { RunStore } from '../runs/run-store';
import type { Services } from '../services';
import { workingFolderOf, type AgainstRunner } from './against-runner';
import { surveyRepository } from './against-process';
import { pickBranch } from './pick-branch';

/** Enough to see how much runs vary. */
const REPEATED_RUNS = 5;

export interface CompareParts extends Pick<Services, 'engine' | 'display'> {
  store: RunStore;
  presenter: RunPresenter;
  recordings: Recordings;
  runner: AgainstRunner;
}

export function compareCommands(parts: CompareParts): Commands {
  const { engine, display, store, presenter, recordings, runner } = parts;

  /** What was last profiled, or else the current file. Both sides are copied from the disk. */
  async function readyLaunch(known = recordings.lastLaunch): Promise<Launch | undefined> {
    if (!checkTrust()) {
      return undefined;
    }
    const launch = known?.configuration.request === 'launch' ? known : await currentFileLaunch();
    if (launch) {
      await vscode.workspace.saveAll();
      await recordings.finish(launch);
    }
    return launch;
  }

  async function withLastCommit(known?: Launch): Promise<void> {
    const launch = await readyLaunch(known);
    if (!launch) {
      return;
    }
    if ((await surveyRepository(workingFolderOf(launch))).hasUncommittedChanges) {
      await runner.run({ launch, ref: 'HEAD', share: [] });
    } else {
      notify('information', 'Nothing has changed since the last commit.', {
        'Compare with the Commit Before': () => runner.run({ launch, ref: 'HEAD~1', share: [] }),
      });
    }
  }

  async function withBranch(known?: Launch): Promise<void> {
    const launch = await readyLaunch(known);
    const ref = launch && (await pickBranch(await surveyRepository(workingFolderOf(launch))));
    if (launch && ref) {
      await runner.run({ launch, ref, share: [] });
    }
  }

  function shownComparison(): Extract<Shown, { kind: 'comparison' }> {
    if (display.shown?.kind !== 'comparison') {
      throw new Error('Compare two runs first.');
    }
    return display.shown;
  }

  async function recordMoreRuns(): Promise<void> {
    const { comparison, options } = shownComparison();
    await store.loaded;
    const sides = [comparison.head, comparison.base].map(([run]) => store.entryOf(run));
    // The sides may have been swapped.
    const head = sides.find((entry) =>
      sides.some((it) => it && it.folder === entry?.against?.baseline),
    );
    const base = store.entryAt(head?.against?.baseline);
    if (!base || !head?.against) {
      await recordWithoutBaseline(sides[0], sides[1]);
      return;
    }
    const query = { table: 'functions', limit: 0 } as const;
    const { summary } = await engine.comparisonView(comparison, 'table', options, query);
    // The forecast is rough, and recording ends as soon as the verdict is clear.
    const runs = head.paths.length + 2 * (summary.moreRuns ?? REPEATED_RUNS);
    const launch = await readyLaunch(head.launch);
    if (launch) {
      await runner.run({
        ...head.against,
        launch,
        more: { entries: { base, head }, runs, options },
      });
    }
  }

  /** A stored run cannot be run again: the code that it ran has been edited since. */
  async function recordWithoutBaseline(head?: RunEntry, base?: RunEntry): Promise<void> {
    const launch = head?.launch;
    if (launch?.configuration.request !== 'launch') {
      throw new Error(
        'These runs were not launched here; profile the program once, then use Compare with Branch….',
      );
    }
    const inTurns = 'Records both versions in turns until the verdict is clear.';
    const repeat = Math.max(REPEATED_RUNS, 2 * (head?.paths.length ?? 0));
    const ways = [
      { label: 'Compare with Last Commit', detail: inTurns, run: () => withLastCommit(launch) },
      { label: 'Compare with Branch…', detail: inTurns, run: () => withBranch(launch) },
      {
        label: `Record the Current Code ${repeat} Times`,
        detail: 'Keeps the baseline as it is, so its own noise remains.',
        run: () => launchAgain(launch, { repeat }, base),
      },
    ];
    const chosen = await vscode.window.showQuickPick(base ? ways : ways.slice(0, -1), {
      title: 'Record More Runs',
      placeHolder: 'More runs of the baseline need its code. Where is it?',
    });
    await chosen?.run();
  }

  return {
    compareWithLastCommit: () => withLastCommit(),
    compareWithBranch: () => withBranch(),
    recordMoreRuns,
    swapSides: async () => {
      const { comparison, options } = shownComparison();
      await presenter.showComparison({ base: comparison.head, head: comparison.base }, options);
    },
  };
}

async function currentFileLaunch(): Promise<Launch | undefined> {
  const target = await currentFileTarget();
  if (!target) {
    return undefined;
  }
  const { attributes, folder } = target;
  const cwd = folder?.uri.fsPath ?? dirname(attributes.program ?? '.');
  return {
    configuration: { type: DEBUG_TYPE, ...attributes, cwd },
    workspaceFolder: folder?.uri.path,
  };
}
