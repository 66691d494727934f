import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const [folder] = vscode.workspace.workspaceFolders;
const program = vscode.Uri.joinPath(folder.uri, 'spin.js');
const extension = vscode.extensions.getExtension('heatline.heatline');

/** Mocha's own timeout ends the wait. */
async function eventually<T>(look: () => T | Thenable<T>) {
  for (;;) {
    const found = await look();
    if (found) {
      return found;
    }
    await sleep(100);
  }
}

async function lensTitles() {
  const command = 'vscode.executeCodeLensProvider';
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(command, program, 10);
  return lenses.map((lens) => lens.command.title).filter((title) => title.includes('%'));
}

function nextEvent(name: string) {
  return new Promise<vscode.DebugSessionCustomEvent>((resolve) => {
    vscode.debug.onDidReceiveDebugSessionCustomEvent(
      (event) => event.event === name && resolve(event),
    );
  });
}

const tabLabels = () =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));

describe('the extension', () => {
  before(() => extension.activate());

  it('registers every command that it contributes', async () => {
    const registered = await vscode.commands.getCommands();
    const contributed = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      contributed.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it('saves and profiles the current file, leaves nothing in the workspace, and clears the heat', async () => {
    const editor = await vscode.window.showTextDocument(program);
    const end = new vscode.Position(editor.document.lineCount, 0);
    await editor.edit((edit) => edit.insert(end, 'process.exitCode = 0;\n'));
    const ended = nextEvent('heatlineEnded');
    await vscode.commands.executeCommand('heatline.profileCurrentFile');

    assert.deepEqual((await ended).body, { exitCode: 0, stopped: false });
    assert.equal(editor.document.isDirty, false);
    await eventually(() => tabLabels().includes('Report: spin.js'));
    await eventually(async () => (await lensTitles()).length > 0);
    assert.deepEqual(readdirSync(folder.uri.fsPath), ['spin.js']);

    await vscode.commands.executeCommand('heatline.clearHeat');
    await eventually(async () => (await lensTitles()).length === 0);
  });

  it('runs a launch configuration with variables, and stops it', async () => {
    const [started, ended] = [nextEvent('heatlineStarted'), nextEvent('heatlineEnded')];
    const runtimeArgs = ['-e', 'setInterval(() => {}, 1000)'];
    const configuration = { type: 'heatline', request: 'launch', name: 'idle', runtimeArgs };
    assert.ok(
      await vscode.debug.startDebugging(folder, { ...configuration, cwd: '${workspaceFolder}' }),
    );
    assert.equal((await started).session.configuration.cwd, folder.uri.fsPath);

    await vscode.commands.executeCommand('heatline.stop');
    assert.equal((await ended).body.stopped, true);
  });
});
