import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LaunchAttributes } from '../../protocol/debug';
import { notify } from '../messages';
import { addConfiguration, type Addition } from './launch-json-text';
import { toLaunchJson } from './launch-targets';

/** Edits the document, not the file, so that unsaved changes stay and Undo works. */
export async function addToLaunchJson(
  attributes: LaunchAttributes,
  folder: vscode.WorkspaceFolder,
): Promise<void> {
  const file = vscode.Uri.joinPath(folder.uri, '.vscode', 'launch.json');
  if (!existsSync(file.fsPath)) {
    await vscode.workspace.fs.writeFile(file, new Uint8Array());
  }
  const editor = await vscode.window.showTextDocument(file);
  const { document } = editor;
  const text = document.getText();
  const addition = addConfiguration(text, toLaunchJson(attributes, folder));
  const whole = new vscode.Range(document.positionAt(0), document.positionAt(text.length));
  const isEdited = await editor.edit((edit) => edit.replace(whole, addition.text));
  if (!isEdited || !(await document.save())) {
    throw new Error('launch.json could not be changed and saved; check that it can be written.');
  }
  const start = document.positionAt(addition.offset);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  sayHowToStart(addition);
}

/** F5 starts the selected configuration, which only the user can change. */
function sayHowToStart({ name, isOnlyOne }: Addition): void {
  if (isOnlyOne && vscode.workspace.workspaceFile === undefined) {
    notify('information', `Added "${name}". F5 starts it.`);
    return;
  }
  notify('information', `Added "${name}". F5 starts it once it is selected in Run and Debug.`, {
    'Select and Start…': () =>
      vscode.commands.executeCommand('workbench.action.quickOpen', `debug ${name}`),
  });
}
