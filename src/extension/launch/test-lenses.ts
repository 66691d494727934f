/** The Profile lens above each test, and Profile Test at Cursor. The server finds the tests. */
import * as vscode from 'vscode';
import { mayHoldTests, type FoundTest, type FoundTests } from '../../protocol/tests';
import type { ServerConnection } from '../client/server-connection';
import { registerCommands, setContext } from '../commands';
import { checkTrust, reportFailure } from '../messages';
import { currentProgram, PROGRAM_LANGUAGES } from './launch-targets';
import { launch } from './launcher';

const LENS_COMMAND = 'heatline.profileTest';
const LENS_SETTING = 'heatline.testLens.enabled';
const LONGEST_TITLE = 60;

export function registerTests(server: ServerConnection): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  /** While a text cannot be parsed, its lenses stay, so that its lines do not jump. */
  const lastLenses = new WeakMap<vscode.TextDocument, vscode.CodeLens[]>();

  let registration = registerLenses();
  let isInFront = false;

  function registerLenses(): vscode.Disposable {
    return vscode.languages.registerCodeLensProvider(
      PROGRAM_LANGUAGES.map((language) => ({ language, scheme: 'file' })),
      { provideCodeLenses, onDidChangeCodeLenses: changed.event },
    );
  }

  /** The newest provider's lenses come first, and the server's long ones would push these out of sight. */
  function moveToFront(): void {
    registration.dispose();
    registration = registerLenses();
    isInFront = true;
  }

  async function testsIn(document: vscode.TextDocument): Promise<FoundTests | null> {
    const text = document.getText();
    const isCandidate = document.uri.scheme === 'file' && mayHoldTests(text);
    return isCandidate
      ? server.request('tests', { path: document.uri.fsPath, text })
      : { folder: '', tests: [] };
  }

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const isEnabled = vscode.workspace.getConfiguration(undefined, document).get(LENS_SETTING);
    if (!vscode.workspace.isTrusted || isEnabled === false) {
      return [];
    }
    const found = await testsIn(document).catch(() => null);
    if (found) {
      lastLenses.set(document, lensesOf(document, found));
    }
    if (!isInFront && found?.tests.length) {
      moveToFront();
    }
    return lastLenses.get(document) ?? [];
  }

  async function profileTestAtCursor(): Promise<void> {
    if (!checkTrust()) {
      return;
    }
    const editor = vscode.window.visibleTextEditors.find(isCurrent);
    const found = editor && (await testsIn(editor.document));
    if (found === null) {
      throw new Error(
        'This file has a syntax error, so its tests cannot be found; mend that first.',
      );
    }
    const test = editor && found?.tests.findLast((candidate) => isAtCursor(editor, candidate));
    if (!editor || !found || !test) {
      throw new Error('Put the cursor in a test or suite of node:test, vitest, jest or mocha.');
    }
    await profileTest(editor.document.uri, found.folder, test);
  }

  updateContext();
  return [
    changed,
    new vscode.Disposable(() => void registration.dispose()),
    server.onDidRestart(moveToFront),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(LENS_SETTING)) {
        changed.fire();
      }
    }),
    vscode.window.onDidChangeActiveTextEditor(updateContext),
    vscode.workspace.onDidSaveTextDocument(updateContext),
    vscode.commands.registerCommand(LENS_COMMAND, (...args: Parameters<typeof profileTest>) =>
      profileTest(...args).catch(reportFailure),
    ),
    ...registerCommands({ profileTestAtCursor }),
  ];
}

function updateContext(): void {
  setContext('mayHoldTests', mayHoldTests(currentProgram()?.getText() ?? ''));
}

function isCurrent(editor: vscode.TextEditor): boolean {
  const active = vscode.window.activeTextEditor;
  // One file can be open in two editors, each with its own cursor.
  const isFileActive = active?.document === editor.document;
  return editor.document === currentProgram() && (!isFileActive || editor === active);
}

/** Anywhere on a test's first and last line counts, also in the indentation. */
function isAtCursor({ document, selection }: vscode.TextEditor, test: FoundTest): boolean {
  const { line } = selection.active;
  return document.positionAt(test.start).line <= line && line <= document.positionAt(test.end).line;
}

function lensesOf(document: vscode.TextDocument, { folder, tests }: FoundTests): vscode.CodeLens[] {
  return tests.map((test) => {
    const start = document.positionAt(test.start);
    const { isSuite, runner } = test.choice;
    return new vscode.CodeLens(new vscode.Range(start, start), {
      title: 'Profile',
      tooltip: `Profile this ${isSuite ? 'suite' : 'test'} alone, with ${runner}`,
      command: LENS_COMMAND,
      arguments: [document.uri, folder, test],
    });
  });
}

async function profileTest(file: vscode.Uri, folder: string, test: FoundTest): Promise<void> {
  const isUnsaved = vscode.workspace.textDocuments.some(
    ({ uri, isDirty }) => isDirty && uri.toString() === file.toString(),
  );
  if (isUnsaved && !(await vscode.workspace.save(file))) {
    return;
  }
  await launch(
    { request: 'launch', name: nameOf(test), program: file.fsPath, cwd: folder, test: test.choice },
    vscode.workspace.getWorkspaceFolder(file),
  );
}

function nameOf({ title }: FoundTest): string {
  // The editor would take `${name}` in a configuration for a variable of its own, or a command.
  const line = title.replace(/\s+/g, ' ').replaceAll('${', '$\u200b{').trim() || 'Test';
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE - 1)}…` : line;
}
