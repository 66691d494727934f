import * as vscode from 'vscode';
import { reportFailure } from './messages';

/** By their ids without `heatline.`. The arguments depend on which menu a command is called from. */
export type Commands = Record<string, (...args: unknown[]) => Promise<unknown>>;

export function registerCommands(commands: Commands): vscode.Disposable[] {
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`heatline.${name}`, (...args: unknown[]) =>
      run(...args).catch(reportFailure),
    ),
  );
}

/** Sets a key that the `when` clauses of `package.json` read. */
export function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand('setContext', `heatline.${name}`, value);
}
