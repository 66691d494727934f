// An editor that was started from the Dock, with Node installed by nvm.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli';
import { useWorkbench } from '../support/workbench-fixture';
import { folderWith } from '../unit/sources/support';

const nvm = scratchFolder();
const bin = join(nvm, 'versions', 'node', 'v99.1.0', 'bin');
mkdirSync(bin, { recursive: true });
symlinkSync(process.execPath, join(bin, 'node'));

const workbench = useWorkbench(
  () => folderWith({ 'work.js': 'for (const end = Date.now() + 300; Date.now() < end; );' }),
  // VSCODE_CLI keeps the editor from asking a login shell for its PATH.
  { env: { PATH: scratchFolder(), NVM_DIR: nvm, VSCODE_CLI: '1' } },
);

test('a missing Node is named, and its button sets the path and profiles again', async () => {
  const wb = workbench();
  await wb.openFile('work.js');
  await wb.command('Heatline: Profile Current File');
  const message = wb.notification("not on the editor's PATH");
  await message.waitFor();
  await message.getByRole('button', { name: 'Set Node Path' }).click();
  await wb.quickPickRows('Node.js 99.1.0').waitFor();
  await wb.pick('Node.js 99.1.0');

  await expect.poll(() => wb.heat('work.js')).toHaveProperty('1');
});
