import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startCodeServer } from '../../scripts/code-server';
import { findEditor, installExtension } from '../../scripts/editor';
import { onlyNeededBuiltIns } from './built-in-extensions';

export const PROJECT = resolve(__dirname, '../..');

const SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'files.autoSave': 'off',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.commandsToSkipShell': ['runCommands'],
  'telemetry.telemetryLevel': 'off',
  // A full TypeScript server would take the processor from the program being profiled.
  'js/ts.tsserver.useSyntaxServer': 'always',
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
};

/** A key can run commands that the palette hides. The last opens the palette, to show the end. */
export const RESET_KEY = 'Shift+Alt+F8';
const RESET_COMMANDS = [
  'workbench.action.files.revert',
  'workbench.action.closeAllGroups',
  'workbench.action.closePanel',
  'heatline.clearBaseline',
  'heatline.showCost',
  'heatline.clearHeat',
  'notifications.clearAll',
  'workbench.view.explorer',
  'workbench.action.showCommands',
];

export interface ServerOptions {
  settings?: Record<string, unknown>;
  /** Added to the environment of the editor, and so of what it launches. */
  env?: Record<string, string | undefined>;
  /** Open folders in Restricted Mode. */
  untrusted?: boolean;
  /** Starts sooner than a user's editor, and so is no place to measure speed. */
  lean?: boolean;
}

/** code-server with the packaged extension, in folders that are thrown away with it. */
export async function startWorkbenchServer(options: ServerOptions = {}) {
  const { settings, env, untrusted, lean } = options;
  const editor = await findEditor('code-server');
  if (editor.kind !== 'code-server') {
    throw new Error('The workbench is driven through code-server: install it or micromamba.');
  }
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'heatline-workbench-')));
  for (const folder of ['user-data/User', 'user-data/Machine', 'tmp']) {
    mkdirSync(join(home, folder), { recursive: true });
  }
  const settingsFile = (scope: string) => join(home, 'user-data', scope, 'settings.json');
  writeFileSync(settingsFile('User'), JSON.stringify({ ...SETTINGS, ...settings }));
  const reset = { key: RESET_KEY, command: 'runCommands', args: { commands: RESET_COMMANDS } };
  writeFileSync(join(home, 'user-data', 'User', 'keybindings.json'), JSON.stringify([reset]));

  // Later changes go to the remote settings, because only that file is watched.
  let changed: Record<string, unknown> = {};
  function writeSettings(changes: Record<string, unknown>) {
    writeFileSync(settingsFile('Machine'), JSON.stringify(Object.assign(changed, changes)));
  }
  function resetSettings() {
    changed = {};
    writeSettings({});
  }
  resetSettings();
  installExtension(editor, home, join(PROJECT, 'heatline.vsix'));

  const flags = [
    ...['--auth', 'none', '--disable-proxy'],
    ...(untrusted ? [] : ['--disable-workspace-trust']),
    ...(lean ? onlyNeededBuiltIns(editor, home) : []),
  ];
  const server = await startCodeServer(
    editor,
    home,
    flags,
    // With a temporary folder of its own, it is never offered another test's recordings.
    { ...process.env, EXTENSIONS_GALLERY: '{}', TMPDIR: join(home, 'tmp'), ...env },
  );
  async function stop() {
    await server.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  return { url: server.url, home, writeSettings, resetSettings, stop };
}

export type WorkbenchServer = Awaited<ReturnType<typeof startWorkbenchServer>>;
