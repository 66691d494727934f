import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { DEBUG_TYPE, type Attributes, type LaunchAttributes } from '../../protocol/debug';
import type { Launch, RunEntry } from '../runs/run-entry';
import { checkTrust } from '../messages';

/** In a configuration: the folder of the entry that its runs are to be compared with. */
export const COMPARE_WITH = '__compareWith';

/** In a configuration: the attributes that came from settings, which a repeat reads afresh. */
export const FROM_SETTINGS = '__fromSettings';

/** The Debug Console would take the report's room. It is opened only for a program that fails. */
export const CONSOLE_STAYS_CLOSED = { internalConsoleOptions: 'neverOpen' };

/** Two launches that agree in these are of the same program, or the same test. */
const IDENTITY = ['name', 'program', 'cwd', 'test'];

/** A profiled program never pauses, so the debugger's own controls would only mislead. */
const WITHOUT_DEBUGGER: vscode.DebugSessionOptions = {
  suppressDebugToolbar: true,
  suppressDebugStatusbar: true,
  suppressDebugView: true,
};

/** Every way to profile leads here, and from here through the debug adapter, just as F5 does. */
export async function launch(
  attributes: Attributes,
  folder?: vscode.WorkspaceFolder,
): Promise<void> {
  await start({ type: DEBUG_TYPE, ...attributes }, folder);
}

export async function launchAgain(
  { configuration, workspaceFolder }: Launch,
  changes: Partial<LaunchAttributes> = {},
  compareWith?: RunEntry,
): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.path === workspaceFolder);
  const again = { ...configuration, ...CONSOLE_STAYS_CLOSED, ...changes };
  await start({ ...again, [COMPARE_WITH]: compareWith?.folder }, folder);
}

/** What it takes to repeat a session. Names that start with `__` belong to that session alone. */
export function launchOf({ configuration, workspaceFolder }: vscode.DebugSession): Launch {
  const { type, request, name } = configuration;
  const fromSettings = (configuration[FROM_SETTINGS] ?? []) as string[];
  const attributes = Object.entries(configuration).filter(
    ([key]) => !key.startsWith('__') && !fromSettings.includes(key),
  );
  return {
    configuration: { ...Object.fromEntries(attributes), type, request, name },
    workspaceFolder: workspaceFolder?.uri.path,
  };
}

export function isSameLaunch(a: Launch, b: Launch): boolean {
  return IDENTITY.every((name) => isDeepStrictEqual(a.configuration[name], b.configuration[name]));
}

async function start(
  configuration: vscode.DebugConfiguration,
  folder: vscode.WorkspaceFolder | undefined,
): Promise<void> {
  if (checkTrust()) {
    await vscode.debug.startDebugging(folder, configuration, WITHOUT_DEBUGGER);
  }
}
