// An editor that was started from the Dock, with Node installed by nvm, on a folder that is new to it.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli';
import { FOLDER, shareWorkbench, useWorkbench } from '../support/workbench-fixture';

const PROGRAM = `for (const end = Date.now() + 300; Date.now() < end; );
require('fs').writeFileSync(__dirname + '/ran', '');
const test = require('node:test');
test('a', () => {});`;

const nvm = scratchFolder();
const bin = join(nvm, 'versions', 'node', 'v99.1.0', 'bin');
mkdirSync(bin, { recursive: true });
symlinkSync(process.execPath, join(bin, 'node'));

// VSCODE_CLI keeps the editor from asking a login shell for its PATH.
const env = { PATH: scratchFolder(), NVM_DIR: nvm, VSCODE_CLI: '1' };
shareWorkbench({ untrusted: true, lean: false, env });
const workbench = useWorkbench(() => writeFileSync(join(FOLDER, 'work.js'), PROGRAM));

test('the first run waits for trust, then names the missing Node and sets its path', async () => {
  const wb = workbench();
  const welcome = (hasText: string) => wb.page.locator('.welcome-view', { hasText });
  await wb.openFile('work.js');
  await wb.command('Heatline: Profile Current File');
  await wb.notification('needs a workspace that you trust').waitFor();
  await wb.command('View: Show Analyze');
  await welcome('Manage Workspace Trust').waitFor();
  expect(await wb.lenses('work.js')).toEqual([]);
  expect(existsSync(join(FOLDER, 'ran'))).toBe(false);

  await welcome('Manage Workspace Trust').getByRole('button').first().click();
  await wb.page
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await welcome('Profile Current File').waitFor();
  await wb.reset();
  await wb.openFile('work.js');
  await expect.poll(() => wb.lenses('work.js')).toEqual(['Profile']);

  await wb.command('Heatline: Profile Current File');
  const message = wb.notification("not on the editor's PATH");
  await message.getByRole('button', { name: 'Set Node Path' }).click();
  await wb.pick('Node.js 99.1.0');
  await expect.poll(() => wb.heat('work.js')).toHaveProperty('1');
});
