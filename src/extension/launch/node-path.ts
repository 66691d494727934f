import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { plainLabel } from '../messages';
import type { Launch } from '../runs/run-entry';
import { findInstalledNodes } from './installed-nodes';
import { launchAgain } from './launcher';

const SETTING = 'nodePath';

/** Asks for a Node, keeps it in the settings, and repeats the launch that had none. */
export async function setNodePath(launch: Launch, folder?: vscode.WorkspaceFolder): Promise<void> {
  const path = await pickNode();
  if (path === undefined) {
    return;
  }
  const settings = vscode.workspace.getConfiguration('heatline', folder);
  await settings.update(SETTING, path, scopeInForce(settings));
  // A Node that the launch itself names would win over the setting.
  const namesNode = /(^|[\\/])node(\.exe)?$/i.test(String(launch.configuration.runtimeExecutable));
  await launchAgain(launch, namesNode ? { runtimeExecutable: path } : {});
}

/** For the debug adapter, so that a runtime such as `npm` or `tsx` finds the chosen Node too. */
export function pathWithChosenNode(folder?: vscode.WorkspaceFolder): Record<string, string> {
  const path = vscode.workspace.getConfiguration('heatline', folder).get<string>(SETTING);
  if (!path || !isAbsolute(path)) {
    return {};
  }
  // Windows spells it `Path`, and a second spelling would not replace the first.
  const name = Object.keys(process.env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return { [name]: [dirname(path), process.env[name]].filter(Boolean).join(delimiter) };
}

async function pickNode(): Promise<string | undefined> {
  const found = findInstalledNodes(homedir(), process.env).map(({ path, installer, version }) => ({
    label: `Node.js ${version}`.trim(),
    description: plainLabel(`${installer} · ${path}`),
    path,
  }));
  const browse = { label: '$(folder-opened) Browse…', path: undefined };
  const title = 'Choose the Node.js that runs your programs';
  const choice = await vscode.window.showQuickPick([...found, browse], {
    title,
    matchOnDescription: true,
  });
  if (choice !== browse) {
    return choice?.path;
  }
  const files = await vscode.window.showOpenDialog({ title, openLabel: 'Use This Node.js' });
  return files?.at(0)?.fsPath;
}

/** The narrowest scope that has a value, since that hides the wider ones. */
function scopeInForce(settings: vscode.WorkspaceConfiguration): vscode.ConfigurationTarget {
  const { workspaceValue, workspaceFolderValue } = settings.inspect(SETTING) ?? {};
  if (workspaceFolderValue !== undefined) {
    return vscode.ConfigurationTarget.WorkspaceFolder;
  }
  return workspaceValue === undefined
    ? vscode.ConfigurationTarget.Global
    : vscode.ConfigurationTarget.Workspace;
}
