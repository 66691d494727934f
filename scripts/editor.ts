// Finds a real VS Code for `npm start` and for the tests, and installs one if there is none.
import {
  downloadAndUnzipVSCode,
  resolveCliPathFromVSCodeExecutablePath,
} from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { TOOLS } from '../test/support/nodes';
import { codeServer } from './tool-versions.json';

const CONDA_PREFIX = join(TOOLS, 'code-server');

export interface Editor {
  /** code-server is the same workbench, shown in a browser. */
  kind: 'desktop' | 'code-server';
  /** Starts the editor's command line. */
  command: string[];
}

function onPath(name: string, kind: Editor['kind']): Editor | undefined {
  const path = which.sync(name, { nothrow: true });
  // In a remote terminal, `code` only talks to the window that the terminal belongs to.
  return path && !path.includes('remote-cli') ? { kind, command: [path] } : undefined;
}

/** Started by its own Node, which must not shadow the user's on PATH. */
function inCondaPrefix(): Editor | undefined {
  const entry = join(CONDA_PREFIX, 'share', 'code-server', 'out', 'node', 'entry.js');
  const command = [join(CONDA_PREFIX, 'bin', 'node'), entry];
  return existsSync(entry) ? { kind: 'code-server', command } : undefined;
}

function run([program, ...args]: string[], stdio: 'inherit' | 'pipe'): void {
  const { status, error, stderr } = spawn.sync(program, args, { stdio, encoding: 'utf8' });
  if (status !== 0) {
    throw new Error(`${program} ${args.join(' ')} failed. ${error?.message ?? stderr ?? ''}`);
  }
}

async function installEditor(): Promise<Editor> {
  const micromamba = which.sync('micromamba', { nothrow: true });
  // conda-forge has no code-server for Windows.
  if (!micromamba || process.platform === 'win32') {
    const executable = await downloadAndUnzipVSCode();
    return { kind: 'desktop', command: [resolveCliPathFromVSCodeExecutablePath(executable)] };
  }
  const create = ['create', '-y', '-p', CONDA_PREFIX, '--override-channels', '-c', 'conda-forge'];
  run([micromamba, ...create, `code-server=${codeServer}`], 'inherit');
  const editor = inCondaPrefix();
  if (!editor) {
    throw new Error(`micromamba left no code-server in ${CONDA_PREFIX}.`);
  }
  return editor;
}

export function editorsPresent(): Editor[] {
  const present = [
    onPath('code', 'desktop'),
    inCondaPrefix(),
    onPath('code-server', 'code-server'),
  ];
  return present.filter((editor) => editor !== undefined);
}

/** An editor that is already there, of the preferred kind if there are both, or else a new one. */
export async function findEditor(preferred: Editor['kind']): Promise<Editor> {
  const editors = editorsPresent();
  return editors.find(({ kind }) => kind === preferred) ?? editors.at(0) ?? (await installEditor());
}

/** The command that keeps an editor's settings and extensions in `home`, apart from the user's. */
export function isolatedCommand({ kind, command }: Editor, home: string): string[] {
  return [
    ...command,
    ...['--user-data-dir', join(home, 'user-data')],
    ...['--extensions-dir', join(home, 'extensions')],
    ...(kind === 'code-server' ? ['--config', join(home, 'config.yaml')] : []),
  ];
}

export function installExtension(editor: Editor, home: string, vsix: string): void {
  run([...isolatedCommand(editor, home), '--install-extension', vsix, '--force'], 'pipe');
}
