/** The messages that follow a recording, each with the way out. */
import * as vscode from 'vscode';
import { BEST_LAUNCHER, PLAIN_LAUNCHER } from '../../catalog/launchers';
import type { Outcome } from '../../protocol/debug';
import { counted } from '../../presentation/figure-text';
import { gapSentence } from '../../presentation/shown-figure';
import type { Summary } from '../../protocol/views';
import { repetitionsOf, type RunEntry } from '../runs/run-entry';
import { withCollector } from './collectors';
import type { EditorRecording } from './editor-recording';
import { launchAgain } from './launcher';
import { setNodePath } from './node-path';
import { notify, type Actions } from '../messages';

const UNPLACED_SHARE_LIMIT = 0.05;
const FEWEST_TELLING_SAMPLES = 20;
const FINE_INTERVAL_MICROSECONDS = 100;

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
    const sentence = problem ?? failureSentence(recording, exitCode);
    const text = errorLine ? `${sentence} ${errorLine}` : sentence;
    notify(problem ? 'error' : 'warning', text, waysOut(recording, outcome));
  }
  if (exitCode && hasConsoleOutput(recording)) {
    void showOutput();
  }
}

export function showOutput(): Thenable<unknown> {
  return run('workbench.panel.repl.view.focus', { preserveFocus: true });
}

function hasConsoleOutput({ attributes }: EditorRecording): boolean {
  return attributes.request === 'launch' && attributes.console === 'internalConsole';
}

function failureSentence({ attributes }: EditorRecording, exitCode: number | undefined): string {
  return attributes.request === 'launch' && attributes.test
    ? `The ${attributes.test.isSuite ? 'suite' : 'test'} failed, so it may not have done all its work.`
    : `The program ended with exit code ${exitCode}.`;
}

function waysOut({ attributes, launch, session }: EditorRecording, outcome: Outcome): Actions {
  if (attributes.request === 'attach') {
    return {};
  }
  const other = attributes.collector === BEST_LAUNCHER ? PLAIN_LAUNCHER : BEST_LAUNCHER;
  const useOther: Actions = {
    [`Use the ${other} collector`]: () => launchAgain(launch, withCollector(other)),
  };
  const openSetting = (name: string) => () => run('workbench.action.openSettings', name);
  switch (outcome.code) {
    case 'unusable-collector':
      return useOther;
    case 'no-vtune':
      return { ...useOther, 'Set VTune Path': openSetting('heatline.vtunePath') };
    case 'unusable-node':
      return { 'Set Node Path': () => setNodePath(launch, session.workspaceFolder) };
    default:
      return outcome.exitCode !== undefined && attributes.console === 'internalConsole'
        ? { 'Show Output': showOutput }
        : {};
  }
}

export function adviseOnRun(entry: RunEntry, summary: Summary, isOfTest: boolean): void {
  const { whyNoOwnCode, gaps, lines, basis } = summary;
  // Where `auto` chose the inspector, the precise collector would not have worked.
  const launched = entry.launch?.configuration;
  const canBePrecise = launched?.request === 'launch' && launched.collector === PLAIN_LAUNCHER;
  const gap = gaps.find(({ wantsPrecise, share }) => wantsPrecise && share > UNPLACED_SHARE_LIMIT);
  if (isOfTest && (basis.totalSamples ?? Infinity) < FEWEST_TELLING_SAMPLES) {
    adviseOnShortTest(entry, basis.totalSamples ?? 0);
  } else if (whyNoOwnCode && lines.at(0)?.category !== 'dependency') {
    // Heat that opens in a dependency speaks for itself.
    notify('information', whyNoOwnCode);
  } else if (canBePrecise && gap) {
    notify('information', gapSentence(gap), {
      'Profile Again Precisely': () =>
        run('heatline.profileAgainPrecisely', repetitionsOf(entry)[0]),
    });
  }
}

function adviseOnShortTest({ launch }: RunEntry, samples: number): void {
  const interval = FINE_INTERVAL_MICROSECONDS;
  const text = `The test ran for only ${counted(samples, 'sample')}, too few to say where its time goes.`;
  if (launch && launch.configuration.interval !== interval) {
    notify('information', text, { 'Sample More Often': () => launchAgain(launch, { interval }) });
  } else {
    notify('information', `${text} Give it more work.`);
  }
}
