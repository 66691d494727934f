/** The messages that follow a recording, each with the way out. */
import * as vscode from 'vscode';
import type { Outcome } from '../../protocol/debug';
import { shareText } from '../../protocol/figure-text';
import type { Summary } from '../../protocol/views';
import { runsOf, type RunEntry } from '../runs/run-entry';
import { withCollector } from './collectors';
import type { EditorRecording } from './editor-recording';
import { launchAgain } from './launcher';
import { notify, type Actions } from '../messages';

const UNPLACED_SHARE_LIMIT = 0.05;

const run = (command: string, ...args: unknown[]): Thenable<unknown> =>
  vscode.commands.executeCommand(command, ...args);

/** The exit code of a program that failed by itself. Stop gives one too, which says nothing. */
export function failingExitCode({ exitCode, stopped }: Outcome): number | undefined {
  return stopped || exitCode === 0 ? undefined : exitCode;
}

export function reportOutcome(recording: EditorRecording, outcome: Outcome): void {
  const { problem, errorLine } = outcome;
  const exitCode = failingExitCode(outcome);
  if (problem || exitCode) {
    const sentence = problem ?? `The program ended with exit code ${exitCode}.`;
    const text = errorLine ? `${sentence} ${errorLine}` : sentence;
    notify(problem ? 'error' : 'warning', text, waysOut(recording, outcome));
  }
}

function waysOut({ attributes, launch }: EditorRecording, outcome: Outcome): Actions {
  if (attributes.request === 'attach') {
    return {};
  }
  if (outcome.collectorFailed) {
    const other = attributes.collector === 'precise' ? 'inspector' : 'precise';
    const actions: Actions = {
      [`Use the ${other} collector`]: () => launchAgain(launch, withCollector(other)),
    };
    if (attributes.collector === 'vtune') {
      actions['Set VTune Path'] = () => run('workbench.action.openSettings', 'heatline.vtunePath');
    }
    return actions;
  }
  if (outcome.exitCode !== undefined && attributes.console === 'internalConsole') {
    return { 'Show Output': () => run('workbench.panel.repl.view.focus') };
  }
  if (outcome.problem?.includes('Node.js')) {
    return { 'Set Node Path': () => run('workbench.action.openSettings', 'heatline.nodePath') };
  }
  return {};
}

export function adviseOnRun(entry: RunEntry, summary: Summary): void {
  const { whyNoOwnCode, unplacedInlinedShare, lines } = summary;
  const canBePrecise =
    entry.collector === 'inspector' && entry.launch?.configuration.request === 'launch';
  // Heat that opens in a dependency speaks for itself.
  if (whyNoOwnCode && lines.at(0)?.category !== 'dependency') {
    notify('information', whyNoOwnCode);
  } else if (canBePrecise && unplacedInlinedShare > UNPLACED_SHARE_LIMIT) {
    const share = shareText(unplacedInlinedShare);
    notify(
      'information',
      `${share} of this run is in inlined code whose line is unknown. The precise collector can place it.`,
      { 'Profile Again Precisely': () => run('heatline.profileAgainPrecisely', runsOf(entry)[0]) },
    );
  }
}
