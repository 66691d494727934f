import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import { AgainstRunner } from './against-runner';
import { compareCommands, type CompareParts } from './compare-commands';

export function registerCompare(parts: Omit<CompareParts, 'runner'>): vscode.Disposable {
  const runner = new AgainstRunner(parts.store, parts.presenter);
  return vscode.Disposable.from(runner, ...registerCommands(compareCommands({ ...parts, runner })));
}
