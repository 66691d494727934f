/** Commands that start a new recording, or stop one. */
import { cp } from 'node:fs/promises';
import * as vscode from 'vscode';
import { commandOf, DEFAULT_MEASURE, MEASURE_NAMES } from '../../catalog/measures';
import { DEFAULT_COLLECTOR } from '../../protocol/debug';
import { pickAttachTarget } from './attach-target';
import { pickCollector } from './collectors';
import type { Commands } from '../commands';
import { launchDefaults } from './configuration-provider';
import { showLaunchDialog } from './launch-dialog';
import type { Options } from './launch-fields';
import { currentFileTarget } from './launch-targets';
import { launch } from './launcher';
import { withMeasure } from './measures';
import { checkTrust, plainLabel } from '../messages';
import type { Recordings } from './recordings';

export function launchCommands(context: vscode.ExtensionContext, recordings: Recordings): Commands {
  return {
    profileCurrentFile: ifTrusted((clicked) => profileFile(clicked, {})),
    profileCurrentFileWith: ifTrusted(async (clicked) => {
      const choice = await pickCollector();
      if (choice) {
        await profileFile(clicked, choice);
      }
    }),
    ...measureCommands(),
    launch: ifTrusted((clicked) =>
      showLaunchDialog(context.workspaceState, clicked instanceof vscode.Uri ? clicked : undefined),
    ),
    attach: ifTrusted(async () => {
      const target = await pickAttachTarget();
      if (target) {
        await launch({ request: 'attach', ...target });
      }
    }),
    profileExample: ifTrusted(() => profileExample(context)),
    stop: () => stop(recordings),
  };
}

/** Such as Profile Allocations: Profile Current File with another measure. */
function measureCommands(): Commands {
  const commands: Commands = {};
  for (const measure of MEASURE_NAMES.filter((name) => name !== DEFAULT_MEASURE)) {
    commands[commandOf(measure)] = ifTrusted((clicked) =>
      profileFile(clicked, withMeasure(measure, launchDefaults(undefined))),
    );
  }
  return commands;
}

/** Says so before any question is asked, not after the last. */
function ifTrusted(command: Commands[string]): Commands[string] {
  return async (...args) => checkTrust() && command(...args);
}

async function profileFile(clicked: unknown, options: Options): Promise<void> {
  const file = clicked instanceof vscode.Uri ? clicked : undefined;
  const target = await currentFileTarget(file);
  if (target) {
    if (file?.scheme === 'file' && !isVisible(file)) {
      await vscode.window.showTextDocument(file, { preview: false });
    }
    await launch({ ...target.attributes, ...options }, target.folder);
  }
}

function isVisible(file: vscode.Uri): boolean {
  return vscode.window.visibleTextEditors.some(({ document }) => document.uri.path === file.path);
}

/** Runs a copy, so that it can be edited and compared. An earlier copy is kept as it is. */
async function profileExample({
  extensionUri,
  globalStorageUri,
}: vscode.ExtensionContext): Promise<void> {
  const folder = vscode.Uri.file(vscode.Uri.joinPath(globalStorageUri, 'examples').fsPath);
  const original = vscode.Uri.joinPath(extensionUri, 'examples').fsPath;
  await cp(original, folder.fsPath, { recursive: true, force: false });
  const options = { preview: false, viewColumn: vscode.ViewColumn.One };
  await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, 'server.js'), options);
  await launch({
    request: 'launch',
    name: 'Example server',
    program: vscode.Uri.joinPath(folder, 'requests.js').fsPath,
    cwd: folder.fsPath,
    collector: DEFAULT_COLLECTOR,
  });
}

async function stop({ active }: Recordings): Promise<void> {
  const items = active.map((recording) => ({
    label: plainLabel(recording.entry.title),
    recordings: [recording],
  }));
  const all = { label: 'Stop All', recordings: active };
  const chosen =
    active.length > 1
      ? await vscode.window.showQuickPick([...items, all], { title: 'Stop Profiling' })
      : all;
  await Promise.all((chosen?.recordings ?? []).map((recording) => recording.stop()));
}
