import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join, relative } from 'node:path';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { withCapitalDrives } from '../../../src/debug/drive-letters';
import { checkNodeIsThere } from '../../../src/debug/missing-node';
import { nodeInTerminal, restoreEnvironment } from '../../../src/debug/terminal-command';
import { fromCmdSyntax } from '../../../src/debug/tests/cmd-syntax';
import { findInstalledNodes } from '../../../src/extension/launch/installed-nodes';
import { tagOf } from '../../../src/record/launchers/perf/events';
import { batchFile, bearsBatchShim } from '../../../src/record/reach/batch-shim';
import { folderWith } from '../sources/support';

const launch = { request: 'launch', name: 'test' } as const;
const isWindows = process.platform === 'win32';

test('paths from the editor get the drive letter that Windows writes', () => {
  const args = ['c:\\a.js', '--config=c:\\v.ts', 'a:b', 'see c:\\'];
  expect(withCapitalDrives({ ...launch, cwd: 'c:\\app', program: 'd:\\x.js', args })).toEqual({
    ...launch,
    cwd: 'C:\\app',
    program: 'D:\\x.js',
    args: ['C:\\a.js', '--config=C:\\v.ts', 'a:b', 'see c:\\'],
  });
});

test.skipIf(isWindows).each(['--title="a $b"', undefined])(
  "on macOS the shell's NODE_OPTIONS of %s pass the editor's executable by",
  (NODE_OPTIONS) => {
    const [program, ...args] = nodeInTerminal(launch, 'darwin');
    const print = ['--print', 'JSON.stringify(process.env)'];
    const printed = execFileSync(program, [...args, ...print], { env: { NODE_OPTIONS } });
    const env = JSON.parse(printed.toString());
    expect(env).toMatchObject({ ELECTRON_RUN_AS_NODE: '1' });
    expect(env).not.toHaveProperty('NODE_OPTIONS');

    restoreEnvironment(env);
    expect(env.NODE_OPTIONS).toBe(NODE_OPTIONS);
    expect(Object.keys(env).join()).not.toMatch(/HEATLINE|ELECTRON/);
  },
);

describe.skipIf(isWindows)('with no node on the PATH', () => {
  const folder = folderWith({ tsx: '#!/usr/bin/env node\n', 'run.sh': '#!/bin/sh\n' });
  ['tsx', 'run.sh'].forEach((name) => chmodSync(join(folder, name), 0o755));
  const check = (runtime: string) => () => checkNodeIsThere(runtime, { env: { PATH: folder } });

  test.each(['node', 'npm', 'tsx'])('%s is refused for that reason', (runtime) => {
    expect(check(runtime)).toThrow("not on the editor's PATH");
  });

  test("a script of the user's may still find its own", () => {
    expect(check('run.sh')).not.toThrow();
  });
});

test("finds the version managers' Nodes, the newest first", () => {
  const paths = [
    'AppData/nvm/v24.1.0/node.exe',
    'Library/Application Support/fnm/node-versions/v22.11.0/installation/bin/node',
    '.volta/tools/image/node/22.9.0/bin/node',
    '.nvm/versions/node/v8.17.0/bin/node',
  ].map((path) => join(path));
  const files = [...paths, '.nvm/versions/node/v9.0.0/README'];
  const home = folderWith(Object.fromEntries(files.map((path) => [path, ''])));
  const env = { APPDATA: join(home, 'AppData'), NVM_DIR: join(home, '.nvm'), ProgramFiles: home };
  expect(findInstalledNodes(home, env).map(({ path }) => relative(home, path))).toEqual(paths);
});

test("a test script's settings are read as cmd.exe would", () => {
  const script = 'set MODE=a b&& SET "TZ=UTC" && jest -c .\\test\\jest.js';
  expect(split(fromCmdSyntax(script))).toEqual([
    'MODE=a b',
    'TZ=UTC',
    'jest',
    '-c',
    './test/jest.js',
  ]);
});

describe('a node.cmd on the PATH', () => {
  const files: Record<string, string> = {
    node: 'C:\\nodejs\\node.exe',
    npm: 'C:\\nodejs\\npm.cmd',
    jest: 'C:\\app\\node_modules\\.bin\\jest.cmd',
    build: 'C:\\app\\build.bat',
  };
  const bears = (...command: string[]) =>
    bearsBatchShim(command, (word) => files[word], ['--permission']);
  const inCmd = (text: string) => bears('cmd.exe', '/d', '/s', '/c', `"${text}"`);

  test.each(['node a.js', 'node a.js && jest "a b"', 'npm test'])('serves %s', (text) => {
    expect(inCmd(text)).toBe(true);
  });

  test.each([
    'node a.js&&build',
    '"scripts\\my build.cmd"',
    'node a.js ^^1.0',
    'node --permission a.js',
    'powershell ./run.ps1',
  ])('could change %s, and is left out', (text) => {
    expect(inCmd(text)).toBe(false);
  });

  test('is for cmd.exe alone', () => {
    expect([bears('jest'), bears('build'), bears('python', 'x.py')]).toEqual([true, false, false]);
  });

  test('is written in ASCII', () => {
    expect(batchFile(['C:\\José\\node.exe', '--logfile=%t.log'])).toEqual({
      text: '@"C:\\Jos%HEATLINE_c3a9%\\node.exe" "--logfile=%%t.log" %*\r\n',
      variables: { HEATLINE_c3a9: 'é' },
    });
  });
});

test("perf's events are known on both kinds of core, but not once perf has changed their mode", () => {
  const printed = ['heatline_0', 'cpu_core/heatline_0/', 'cpu_atom/heatline_0/'];
  expect(new Set(printed.map(tagOf))).toEqual(new Set(['heatline_0']));
  expect(tagOf('cpu_core/heatline_0/u')).not.toBe('heatline_0');
});
