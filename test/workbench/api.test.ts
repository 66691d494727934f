// Runs the Mocha suite in `api/` inside whichever editor this machine has.
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findEditor, type Editor } from '../../scripts/editor';
import { ROOT, scratchFolder } from '../support/cli';
import { launchBrowser } from '../support/workbench-browser';
import { whyNoWorkbench } from '../support/workbench-fixture';
import { startWorkbenchServer } from '../support/workbench-server';

const SUITE = join(ROOT, 'test-results', 'api-suite.js');
const PROGRAM = `function spin() {
  for (const end = Date.now() + 200; Date.now() < end; );
}
spin();
`;

/** From the `code` script to the application: on Linux, on Windows, and on macOS new and old. */
const EXECUTABLES = [
  '../../code',
  '../../Code.exe',
  '../../../../MacOS/Code',
  '../../../../MacOS/Electron',
];

async function runOnDesktop({ command }: Editor, workspace: string) {
  const script = realpathSync(command[0]);
  const vscodeExecutablePath = EXECUTABLES.map((path) => resolve(script, path)).find(existsSync);
  expect(vscodeExecutablePath, `the application that ${script} starts`).toBeDefined();
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: SUITE,
    launchArgs: [workspace, `--user-data-dir=${scratchFolder()}`],
    extensionTestsEnv: { ELECTRON_RUN_AS_NODE: undefined },
  });
}

async function runInBrowser(workspace: string) {
  const server = await startWorkbenchServer({ lean: true });
  onTestFinished(server.stop);
  const browser = await launchBrowser({ lean: true });
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  const log: string[] = [];
  let exit: (code: number) => void;
  const exitCode = new Promise((resolve) => (exit = resolve));
  await page.exposeFunction('codeAutomationExit', (code) => exit(code));
  await page.exposeFunction('codeAutomationLog', (_type, args) => log.push(args.join(' ')));

  const remote = `vscode-remote://${new URL(server.url).host}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote + ROOT],
    ['extensionTestsPath', remote + SUITE],
  ]);
  await page.goto(`${server.url}?${new URLSearchParams({ folder: workspace, payload })}`);
  expect(await exitCode, log.join('\n')).toBe(0);
}

test('the suite on the vscode API passes', async ({ skip }) => {
  await build({
    entryPoints: [join(__dirname, 'api', 'suite.ts')],
    outfile: SUITE,
    bundle: true,
    platform: 'node',
    packages: 'external',
  });
  const workspace = scratchFolder();
  writeFileSync(join(workspace, 'spin.js'), PROGRAM);

  const editor = await findEditor('code-server');
  if (editor.kind === 'desktop') {
    await runOnDesktop(editor, workspace);
  } else {
    const obstacle = await whyNoWorkbench();
    skip(obstacle !== undefined, obstacle);
    await runInBrowser(workspace);
  }
});
