import * as vscode from 'vscode';
import { plainMessage } from '../presentation/message-text';

/** Buttons, by their labels. */
export type Actions = Record<string, () => unknown>;

const SHOW = {
  information: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a notification without waiting for it. It can quote a program, so it holds no links. */
export function notify(level: keyof typeof SHOW, text: string, actions: Actions = {}): void {
  async function show(): Promise<void> {
    const withoutLinks = plainMessage(text).replaceAll('](', ']\u200b(');
    const label = await SHOW[level](withoutLinks, ...Object.keys(actions));
    if (label !== undefined) {
      await actions[label]();
    }
  }
  show().catch(reportFailure);
}

export function messageOf(error: unknown): string {
  if (error instanceof vscode.CancellationError) {
    return 'Opening was cancelled.';
  }
  return error instanceof Error ? error.message : String(error);
}

export function reportFailure(error: unknown): void {
  if (!(error instanceof vscode.CancellationError)) {
    notify('error', messageOf(error));
  }
}

/** Keeps `$(name)` in a user's text from being drawn as an icon. */
export function plainLabel(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

/** Whether the workspace is trusted. If it is not, says so. */
export function checkTrust(): boolean {
  if (!vscode.workspace.isTrusted) {
    notify('warning', 'Profiling runs code, so it needs a workspace that you trust.', {
      'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
    });
  }
  return vscode.workspace.isTrusted;
}
