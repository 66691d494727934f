// Opens the examples in a real VS Code that has the packaged extension and nothing else.
import spawn from 'cross-spawn';
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { startCodeServer } from './code-server';
import { findEditor, installExtension, isolatedCommand, type Editor } from './editor';

const HOME = resolve('.vscode-test', 'start');
const EXAMPLES = resolve('examples');
const OPTIONS = ['--disable-workspace-trust'];

function openOnDesktop(editor: Editor): void {
  const [program, ...args] = isolatedCommand(editor, HOME);
  const { status } = spawn.sync(program, [...args, ...OPTIONS, EXAMPLES], { stdio: 'inherit' });
  process.exitCode = status ?? 1;
}

async function serve(editor: Editor): Promise<void> {
  // The editor has a terminal, so other users of this machine must be kept out of it.
  const password = randomBytes(12).toString('base64url');
  const env = { ...process.env, PASSWORD: password, HASHED_PASSWORD: undefined };
  const flags = [...OPTIONS, '--auth', 'password', EXAMPLES];
  const server = await startCodeServer(editor, HOME, flags, env);
  console.log(`\nOpen ${server.url} in a browser. The password is ${password}`);
  console.log('Press Ctrl-C to stop.');
}

async function main(): Promise<void> {
  const editor = await findEditor('desktop');
  mkdirSync(HOME, { recursive: true });
  installExtension(editor, HOME, resolve('heatline.vsix'));
  if (editor.kind === 'desktop') {
    openOnDesktop(editor);
  } else {
    await serve(editor);
  }
}

void main();
