import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli';
import { useWorkbench } from '../support/workbench-fixture';

const folder = scratchFolder();
writeFileSync(
  join(folder, 'app.js'),
  `require('fs').writeFileSync(__dirname + '/ran', '');\nconst test = require('node:test');\ntest('a', () => {});`,
);
const workbench = useWorkbench(() => folder, { untrusted: true });

test('nothing is launched in an untrusted workspace, and Heatline says why', async () => {
  const wb = workbench();
  await wb.openFile('app.js');
  await wb.command('Heatline: Profile Current File');
  await wb.notification('needs a workspace that you trust').waitFor();

  await wb.command('View: Show Analyze');
  await wb.page.locator('.welcome-view', { hasText: 'Manage Workspace Trust' }).waitFor();
  expect(await wb.lenses('app.js')).toEqual([]);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});
