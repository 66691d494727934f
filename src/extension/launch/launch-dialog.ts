import * as vscode from 'vscode';
import { pickStep } from '../prompts';
import { launchDefaults } from './configuration-provider';
import { LAUNCH_FIELDS, type Field, type Options } from './launch-fields';
import { addToLaunchJson } from './launch-json';
import type { Target } from './launch-targets';
import { launch } from './launcher';
import { keyOf, pickTarget, separator, TITLE, type LastTarget } from './target-picker';
import { plainLabel } from '../messages';

const MEMORY_KEY = 'launchDialog';

interface Memory {
  last?: LastTarget;
  options: Record<string, Options | undefined>;
}

interface OptionItem extends vscode.QuickPickItem {
  field?: Field;
}

const START: OptionItem = { label: '$(play) Start Profiling' };
const SAVE: OptionItem = { label: '$(json) Add to launch.json', description: 'for F5' };

/** Two steps: what to run, then a list of its options. Enter, twice, repeats the last launch. */
export async function showLaunchDialog(state: vscode.Memento, clicked?: vscode.Uri): Promise<void> {
  const memory = state.get<Memory>(MEMORY_KEY, { options: {} });
  const target = await pickTarget(clicked, memory.last);
  if (!target) {
    return;
  }
  const key = keyOf(target);
  const { program, script, cwd } = target.attributes;
  // For a script, the folder says which package it is of.
  let options = withoutUnset({ ...memory.options[key], ...(script && { cwd: undefined }) });
  for (;;) {
    const current = { ...launchDefaults(target.folder), ...target.attributes, ...options };
    const item = await pickOption(target, current);
    if (!item) {
      return;
    }
    options = withoutUnset({ ...options, ...(await item.field?.edit(current)) });
    await state.update(MEMORY_KEY, {
      last: { key, program, cwd },
      options: { ...memory.options, [key]: options },
    } satisfies Memory);
    const attributes = { ...target.attributes, ...options };
    if (item === SAVE && target.folder) {
      return addToLaunchJson(attributes, target.folder);
    }
    if (item === START) {
      return launch(attributes, target.folder);
    }
  }
}

function withoutUnset(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

async function pickOption(target: Target, options: Options): Promise<OptionItem | undefined> {
  const rows = LAUNCH_FIELDS.flatMap((field) => {
    const text = field.text(options);
    const label = `$(${field.icon}) ${field.label}`;
    return text === undefined ? [] : { label, description: plainLabel(text), field };
  });
  const items = [START, separator(), ...rows, ...(target.folder ? [separator(), SAVE] : [])];
  return pickStep(items, {
    title: `${TITLE}: ${target.attributes.name}`,
    placeHolder: 'Press Enter to start, or choose an option to change it',
  });
}
