import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Editor } from '../../scripts/editor';

/** The languages that Heatline serves, the preview of its manual, themes, and breakpoints. */
const NEEDED = [
  'javascript',
  'typescript-basics',
  'json',
  'markdown-basics',
  'markdown-language-features',
  'theme-defaults',
  'ms-vscode.js-debug',
];

/** From code-server's `out/node/entry.js`, and from its `bin/code-server`. */
const PLACES = ['../../../lib/vscode/extensions', '../../lib/vscode/extensions'];

/**
 * Flags that leave code-server only the built-in extensions that the tests use. The others, with
 * their language servers, take five seconds of the processor at each start.
 */
export function onlyNeededBuiltIns({ command }: Editor, home: string): string[] {
  const script = realpathSync(command[command.length - 1]);
  const all = PLACES.map((place) => resolve(script, place)).find((path) => existsSync(path));
  if (!all) {
    return [];
  }
  const needed = join(home, 'built-in');
  mkdirSync(needed);
  NEEDED.forEach((name) => symlinkSync(join(all, name), join(needed, name), 'junction'));
  return ['--builtin-extensions-dir', needed];
}
