import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { isStarter } from '../../src/record/command/starters';
import { parseNodeArguments } from '../../src/record/command/node-arguments';
import { replaceFirstProgram } from '../../src/record/reach/shell-commands';
import { scratchFolder } from '../support/cli';

test.each([
  ['app.js --permission', [], 'app.js'],
  ['-r x --title=a=b --watch app.js -v', ['-r x', '--title a=b', '--watch '], 'app.js'],
  ['--env-file .env -- -odd.js', ['--env-file .env'], '-odd.js'],
  ['-e', ['-e '], undefined],
])('node %s', (line, flags, script) => {
  const parsed = parseNodeArguments(line.split(' '));
  expect(parsed.flags.map((flag) => flag.join(' '))).toEqual(flags);
  expect(parsed.script).toBe(script);
});

test.skipIf(process.platform === 'win32').each([
  ['"/my node" app.js', "'shim' app.js"],
  ["A='b c' exec '/my node' app.js", "A='b c' exec 'shim' app.js"],
  ['echo "/my node" app.js', 'echo "/my node" app.js'],
  ['A=1; echo "/my node" x', 'A=1; echo "/my node" x'],
])('only the program that starts `%s` is replaced', (text, expected) => {
  const replace = (program: string) => (program === '/my node' ? 'shim' : undefined);
  expect(replaceFirstProgram(['sh', '-ec', text], replace)).toEqual(['sh', '-ec', expected]);
});

test.each([
  ['node_modules/cross-env/dist/bin/cross-env.js', 'A=1', true],
  ['node_modules/.pnpm/node-dev@8/node_modules/node-dev/bin/node-dev', 'app.js', true],
  ['node_modules/npm/bin/npm-cli.js', 'start', true],
  ['node_modules/npm/bin/npm-cli.js', 'install', false],
  ['node_modules/ts-node-dev/lib/wrap.js', 'app.ts', false],
  ['my-checkout/nodemon/bin/nodemon.js', 'app.js', false],
])('%s %s is a launcher: %s', (file, argument, expected) => {
  const path = join(scratchFolder(), file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  expect(isStarter(['node', path, argument])).toBe(expected);
});
