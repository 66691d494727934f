import * as vscode from 'vscode';
import type { LaunchAttributes } from '../../protocol/debug';
import { launchDefaults } from './configuration-provider';
import { FIELDS, type Field, type Options } from './launch-fields';
import {
  currentProgram,
  fileTarget,
  PROGRAM_EXTENSIONS,
  projectTargets,
  toLaunchJson,
  type Target,
} from './launch-targets';
import { launch } from './launcher';
import { plainLabel } from '../messages';

const TITLE = 'Launch Node.js Profiling';
const MEMORY_KEY = 'launchDialog';

interface Memory {
  /** The key of the target that was launched last, and its file if it is one. */
  last?: { key: string; program?: string };
  options: Record<string, Options | undefined>;
}

interface TargetItem extends vscode.QuickPickItem {
  target?: Target;
}

interface OptionItem extends vscode.QuickPickItem {
  field?: Field;
}

const START: OptionItem = { label: '$(play) Start Profiling' };
const SAVE: OptionItem = { label: '$(json) Add to launch.json', description: 'for F5' };
const separator = (label = ''): vscode.QuickPickItem => ({
  label,
  kind: vscode.QuickPickItemKind.Separator,
});

/** Two steps: what to run, then a list of its options. Enter, twice, repeats the last launch. */
export async function showLaunchDialog(state: vscode.Memento): Promise<void> {
  const memory = state.get<Memory>(MEMORY_KEY, { options: {} });
  const target = await pickTarget(memory);
  if (!target) {
    return;
  }
  const key = keyOf(target);
  let options = memory.options[key] ?? {};
  for (;;) {
    const current = { ...launchDefaults(target.folder), ...options };
    const item = await pickOption(target, current);
    if (!item) {
      return;
    }
    options = withoutUnset({ ...options, ...(await item.field?.edit(current)) });
    await state.update(MEMORY_KEY, {
      last: { key, program: target.attributes.program },
      options: { ...memory.options, [key]: options },
    } satisfies Memory);
    if (!item.field) {
      const attributes = { ...target.attributes, ...options };
      await (item === SAVE ? addToLaunchJson : launch)(attributes, target.folder);
      return;
    }
  }
}

function keyOf({ attributes, folder }: Target): string {
  return attributes.program ?? `${folder?.uri.path} ${attributes.script}`;
}

function withoutUnset(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

async function pickTarget({ last }: Memory): Promise<Target | undefined> {
  const items = await targetItems(last?.program);
  const active = items.find(({ target }) => target && keyOf(target) === last?.key);
  const item = await pickFrom(items, active);
  if (!item || item.target) {
    return item?.target;
  }
  const filters = { 'JavaScript and TypeScript': PROGRAM_EXTENSIONS, 'All Files': ['*'] };
  const files = await vscode.window.showOpenDialog({ title: TITLE, filters });
  return files && fileTarget(files[0]);
}

async function targetItems(lastProgram: string | undefined): Promise<TargetItem[]> {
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
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    items.push(separator(folder.name));
    (await projectTargets(folder)).forEach(add);
  }
  items.push(separator('files'));
  const current = currentProgram();
  for (const path of [current?.isUntitled ? undefined : current?.uri.fsPath, lastProgram]) {
    if (path) {
      add(fileTarget(vscode.Uri.file(path)));
    }
  }
  return [...items, { label: '$(folder-opened) Choose a File…', alwaysShow: true }];
}

/** `showQuickPick` always starts on the first row. */
function pickFrom(items: TargetItem[], active?: TargetItem): Promise<TargetItem | undefined> {
  const picker = vscode.window.createQuickPick<TargetItem>();
  picker.title = TITLE;
  picker.placeholder = 'What do you want to profile?';
  picker.matchOnDescription = true;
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

async function pickOption(target: Target, options: Options): Promise<OptionItem | undefined> {
  const rows = FIELDS.flatMap((field) => {
    const text = field.text(options);
    const label = `$(${field.icon}) ${field.label}`;
    return text === undefined ? [] : { label, description: plainLabel(text), field };
  });
  const items = [START, separator(), ...rows, ...(target.folder ? [separator(), SAVE] : [])];
  return vscode.window.showQuickPick(items, {
    title: `${TITLE}: ${target.attributes.name}`,
    placeHolder: 'Press Enter to start, or choose an option to change it',
    ignoreFocusOut: true,
  });
}

async function addToLaunchJson(
  attributes: LaunchAttributes,
  folder: vscode.WorkspaceFolder | undefined,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration('launch', folder);
  const present = settings.inspect<unknown[]>('configurations')?.workspaceFolderValue ?? [];
  const configurations = [...present, toLaunchJson(attributes, folder)];
  await settings.update(
    'configurations',
    configurations,
    vscode.ConfigurationTarget.WorkspaceFolder,
  );
  if (folder) {
    await vscode.window.showTextDocument(vscode.Uri.joinPath(folder.uri, '.vscode', 'launch.json'));
  }
}
