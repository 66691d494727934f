/** What can be profiled without a launch.json: a file, or what package.json names. */
import { readFile } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { DEBUG_TYPE, type LaunchAttributes } from '../../protocol/debug';

export const PROGRAM_EXTENSIONS = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'];
export const PROGRAM_LANGUAGES = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'];

const manifestSchema = v.object({
  main: v.fallback(v.optional(v.string()), undefined),
  scripts: v.fallback(v.record(v.string(), v.fallback(v.string(), '')), {}),
});

export interface Target {
  attributes: LaunchAttributes;
  folder: vscode.WorkspaceFolder | undefined;
  /** The script's command, or the file's place. */
  description: string;
}

export function fileTarget(file: vscode.Uri): Target {
  return {
    attributes: { request: 'launch', name: basename(file.fsPath), program: file.fsPath },
    folder: vscode.workspace.getWorkspaceFolder(file),
    description: vscode.workspace.asRelativePath(file),
  };
}

/** The program in the active editor, or beside it when that is the report. */
export function currentProgram(): vscode.TextDocument | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const isFile = ({ uri }: vscode.TextDocument): boolean =>
    ['file', 'untitled'].includes(uri.scheme);
  const active = activeTextEditor?.document;
  const documents =
    active && isFile(active) ? [active] : visibleTextEditors.map(({ document }) => document);
  return documents.find(
    (document) => isFile(document) && PROGRAM_LANGUAGES.includes(document.languageId),
  );
}

/** Saves the file first, and asks for a name if it has none. Undefined if the user cancels that. */
export async function currentFileTarget(clicked?: vscode.Uri): Promise<Target | undefined> {
  const uri = clicked ?? currentProgram()?.uri;
  if (!uri) {
    throw new Error('Open a JavaScript or TypeScript file to profile it.');
  }
  const isUnsaved = vscode.workspace.textDocuments.some(
    (document) =>
      document.uri.toString() === uri.toString() && (document.isDirty || document.isUntitled),
  );
  const saved = isUnsaved ? await vscode.workspace.save(uri) : uri;
  // On a remote host, `save` names the new file as the window does.
  return saved && fileTarget(vscode.Uri.file(saved.fsPath));
}

/** The project itself first, which is its `start` script or else its `main`; then other scripts. */
export async function projectTargets(packageFolder: vscode.Uri): Promise<Target[]> {
  const path = packageFolder.fsPath;
  const folder = vscode.workspace.getWorkspaceFolder(packageFolder);
  const cwd = path === folder?.uri.fsPath ? undefined : path;
  const { main, scripts } = await readPackageJson(path);
  const { start, ...others } = scripts;
  const scriptTarget = ([script, description]: [string, string]): Target => {
    const command = ['start', 'test'].includes(script) ? `npm ${script}` : `npm run ${script}`;
    const name = cwd ? `${command} in ${basename(cwd)}` : command;
    return {
      attributes: { request: 'launch', name, script, ...(cwd && { cwd }) },
      folder,
      description,
    };
  };
  // npm runs `pretest` as a part of `test`.
  const isHook = (script: string): boolean =>
    /^(pre|post)/.test(script) && Object.hasOwn(scripts, script.replace(/^(pre|post)/, ''));
  return [
    ...(start ? [scriptTarget(['start', start])] : []),
    ...(main ? [fileTarget(vscode.Uri.file(resolve(path, main)))] : []),
    ...Object.entries(others)
      .filter(([script]) => !isHook(script))
      .map(scriptTarget),
  ];
}

/** Without a package.json that can be read, a file can still be chosen. */
async function readPackageJson(folder: string): Promise<v.InferOutput<typeof manifestSchema>> {
  try {
    const text = new TextDecoder().decode(await readFile(join(folder, 'package.json')));
    return v.parse(manifestSchema, JSON.parse(text));
  } catch {
    return { scripts: {} };
  }
}

/** A configuration that also works in someone else's checkout. */
export function toLaunchJson(
  { request, name, ...rest }: LaunchAttributes,
  folder: vscode.WorkspaceFolder | undefined,
): vscode.DebugConfiguration {
  const portable = (path: string | undefined): string | undefined => {
    const inFolder = folder && path && isAbsolute(path) ? relative(folder.uri.fsPath, path) : '..';
    const isOutside = inFolder.startsWith('..') || isAbsolute(inFolder);
    return isOutside ? path : ['${workspaceFolder}', ...inFolder.split(sep)].join('/');
  };
  const paths = { program: portable(rest.program), cwd: portable(rest.cwd) };
  return { type: DEBUG_TYPE, request, name: `Profile ${name}`, ...rest, ...paths };
}
