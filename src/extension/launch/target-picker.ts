/** The first step of the Launch dialog: what to run. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import { plainLabel } from '../messages';
import { pickStep } from '../prompts';
import {
  currentProgram,
  fileTarget,
  PROGRAM_EXTENSIONS,
  projectTargets,
  type Target,
} from './launch-targets';

export const TITLE = 'Launch Node.js Profiling';

/** The target that was launched last: its key, and its file or its package's folder. */
export interface LastTarget {
  key: string;
  program?: string;
  cwd?: string;
}

interface TargetItem extends vscode.QuickPickItem {
  target?: Target;
}

const OTHER_PACKAGE: TargetItem = { label: '$(folder-library) Another Package…', alwaysShow: true };
const OTHER_FILE: TargetItem = { label: '$(folder-opened) Choose a File…', alwaysShow: true };

export const separator = (label = ''): vscode.QuickPickItem => ({
  label,
  kind: vscode.QuickPickItemKind.Separator,
});

export function keyOf({ attributes: { program, script, cwd }, folder }: Target): string {
  return program ?? `${cwd ? vscode.Uri.file(cwd).path : folder?.uri.path} ${script}`;
}

/** `clicked` is the file or folder whose menu the dialog was opened from. */
export async function pickTarget(
  clicked: vscode.Uri | undefined,
  last: LastTarget | undefined,
): Promise<Target | undefined> {
  const origin = clicked ?? vscode.window.activeTextEditor?.document.uri;
  const nearest = origin && nearestPackage(origin);
  const isOfPackage = origin !== undefined && basename(origin.fsPath) === 'package.json';
  const roots = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const others = isOfPackage && nearest ? [] : [...roots, last?.cwd];
  const packages = [...new Set([nearest, ...others])].filter((path) => path !== undefined);
  return pickFrom(packages, last);
}

async function pickFrom(packages: string[], last?: LastTarget): Promise<Target | undefined> {
  const items = await targetItems(packages, last?.program);
  const active = items.find(({ target }) => target && keyOf(target) === last?.key);
  const item = await showList(items, active);
  if (item === OTHER_PACKAGE) {
    const chosen = await pickPackage();
    return chosen === undefined ? undefined : pickFrom([chosen]);
  }
  if (item === OTHER_FILE) {
    const filters = { 'JavaScript and TypeScript': PROGRAM_EXTENSIONS, 'All Files': ['*'] };
    const files = await vscode.window.showOpenDialog({ title: TITLE, filters });
    return files && fileTarget(files[0]);
  }
  return item?.target;
}

function nearestPackage(origin: vscode.Uri): string | undefined {
  const root = vscode.workspace.getWorkspaceFolder(origin)?.uri.fsPath;
  const isDependency = /[\\/]node_modules[\\/]/.test(relative(dirname(root ?? ''), origin.fsPath));
  if (root === undefined || isDependency) {
    return undefined;
  }
  let path = origin.fsPath;
  while (relative(root, path) !== '' && !existsSync(join(path, 'package.json'))) {
    path = dirname(path);
  }
  return path;
}

/** Any folder with a package.json, since each package manager lists its workspaces in its own way. */
async function pickPackage(): Promise<string | undefined> {
  async function listItems(): Promise<(vscode.QuickPickItem & { path: string })[]> {
    const manifests = await vscode.workspace.findFiles(
      '**/package.json',
      '**/{node_modules,.*}/**',
    );
    const paths = manifests.map(({ fsPath }) => dirname(fsPath)).sort();
    return paths.map((path) => ({ label: `$(package) ${plainLabel(placeOf(path))}`, path }));
  }
  const options = { title: TITLE, placeHolder: 'Which package?' };
  return (await pickStep(listItems(), options))?.path;
}

/** Such as `packages/api`, or the name of a workspace folder. */
export function placeOf(path: string): string {
  const root = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.fsPath === path);
  return root?.name ?? vscode.workspace.asRelativePath(path);
}

async function targetItems(packages: string[], lastProgram?: string): Promise<TargetItem[]> {
  const items: TargetItem[] = [];
  const listed = new Set<string>();
  function add(target: Target): void {
    const { attributes, description } = target;
    if (!listed.has(keyOf(target))) {
      listed.add(keyOf(target));
      items.push({
        label: `$(${attributes.script ? 'package' : 'file-code'}) ${plainLabel(attributes.name)}`,
        description: description === attributes.name ? undefined : plainLabel(description),
        target,
      });
    }
  }
  for (const path of packages) {
    items.push(separator(placeOf(path)));
    (await projectTargets(vscode.Uri.file(path))).forEach(add);
  }
  items.push(separator('files'));
  const current = currentProgram();
  for (const path of [current?.isUntitled ? undefined : current?.uri.fsPath, lastProgram]) {
    if (path) {
      add(fileTarget(vscode.Uri.file(path)));
    }
  }
  return [...items, OTHER_FILE, ...(packages.length > 0 ? [separator(), OTHER_PACKAGE] : [])];
}

/** `showQuickPick` always starts on the first row. */
function showList(items: TargetItem[], active?: TargetItem): Promise<TargetItem | undefined> {
  const picker = vscode.window.createQuickPick<TargetItem>();
  picker.title = TITLE;
  picker.placeholder = 'What do you want to profile?';
  picker.matchOnDescription = true;
  picker.ignoreFocusOut = true;
  picker.items = items;
  if (active) {
    picker.activeItems = [active];
  }
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
