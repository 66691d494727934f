/**
 * Prompts that are one step of several. As a step closes, a report takes the focus back a moment
 * later, which would close the next step. So these stay until they are answered or cancelled.
 */
import * as vscode from 'vscode';

export const STAYS_OPEN = { ignoreFocusOut: true } as const;

export function pickStep<Item extends vscode.QuickPickItem>(
  items: Item[] | Promise<Item[]>,
  options: vscode.QuickPickOptions,
): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...STAYS_OPEN });
}

export function inputStep(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ ...options, ...STAYS_OPEN });
}
