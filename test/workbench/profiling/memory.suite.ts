import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

const workbench = useWorkbench(() => {
  cpSync(join(ROOT, 'examples', 'memory.js'), join(FOLDER, 'memory.js'));
});

test('Profile Allocations paints bytes, and Profile Retained Memory names the leak', async () => {
  const wb = workbench();
  await wb.openFile('memory.js');
  await wb.command('Heatline: Profile Allocations');
  await wb.webview.getByText('Heap used').waitFor();
  await wb.statusBarItem('Memory allocated').waitFor();
  await expect.poll(async () => (await wb.heat('memory.js'))[10]).toMatch(/^\d+MB$/);

  await wb.openFile('memory.js');
  await wb.command('Heatline: Profile Retained Memory');
  await wb.webview.getByText('not what holds it').first().waitFor();
  await expect
    .poll(() => wb.lenses('memory.js'))
    .toContainEqual(expect.stringMatching(/MB retained/));
});
