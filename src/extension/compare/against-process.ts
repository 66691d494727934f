/** The recorder and git run in a process of their own, which keeps their code out of the editor. */
import { fork } from 'node:child_process';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { AgainstJob, AgainstNews, AgainstOrder, Repository } from '../../protocol/against';

const RECORDER = join(__dirname, 'against-recorder.js');

type Step = Extract<AgainstNews, { kind: 'progress' | 'output' }>;
export type Answer = Exclude<AgainstNews, Step>;

/** Settles once the process has cleaned up and ended. */
async function ask(
  first: AgainstOrder,
  onStep?: (step: Step) => void,
  token?: vscode.CancellationToken,
): Promise<Answer> {
  // The editor's executable behaves as Node only with this.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const child = fork(RECORDER, { env, execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const order = (message: AgainstOrder): void => void child.send(message, () => undefined);
  let answer: Answer = {
    kind: 'failed',
    problem: 'The recorder ended without an answer; try again.',
  };
  child.on('message', (news: AgainstNews) => {
    if (news.kind === 'progress' || news.kind === 'output') {
      onStep?.(news);
    } else {
      answer = news;
    }
  });
  token?.onCancellationRequested(() => order({ kind: 'cancel' }));
  order(first);
  await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  return answer;
}

export async function surveyRepository(folder: string): Promise<Repository> {
  const answer = await ask({ kind: 'survey', folder });
  if (answer.kind !== 'surveyed') {
    throw new Error('problem' in answer ? answer.problem : undefined);
  }
  return answer.repository;
}

/** With progress and Cancel. Gives nothing if it was cancelled before there was anything to compare. */
export async function recordInTurns(
  job: AgainstJob,
  title: string,
  output: vscode.OutputChannel,
): Promise<Answer | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    let shownFraction = 0;
    const onStep = (step: Step): void => {
      if (step.kind === 'output') {
        output.append(step.text);
        return;
      }
      const { message, fraction = shownFraction } = step;
      progress.report({ message, increment: 100 * (fraction - shownFraction) || undefined });
      shownFraction = fraction;
      output.appendLine(`Heatline: ${message}`);
    };
    const answer = await ask({ kind: 'compare', job }, onStep, token);
    return answer.kind === 'failed' && token.isCancellationRequested ? undefined : answer;
  });
}
