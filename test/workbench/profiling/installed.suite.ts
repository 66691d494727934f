// What the installed extension shows of itself, and what it offers to agents.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../../support/cli';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';

const wb = useWorkbench(() =>
  writeFileSync(join(FOLDER, 'app.js'), 'for (let i = 0; i < 1e7; i++);\n'),
);

test('the manual opens with its pictures, and its links lead on', async () => {
  await wb().command('Heatline: Open Manual');
  const page = wb().webview;
  await page.getByRole('heading', { name: 'Where to start' }).waitFor();
  const widthOf = (image: HTMLImageElement) => image.naturalWidth;
  await expect.poll(() => page.locator('img').first().evaluate(widthOf)).toBeGreaterThan(0);
  await page.getByRole('link', { name: 'cost', exact: true }).click();
  await page.getByRole('heading', { name: /^Cost/ }).waitFor();
});

test("the extension's page has no picture or link that it cannot show", async () => {
  await wb().command('View: Show Extensions');
  await wb().page.locator('.extension-list-item', { hasText: 'Heatline' }).click();
  const page = wb().webview;
  await page.getByRole('heading', { name: 'Limits' }).waitFor();
  expect(await page.locator('img, a:not([href^="#"])').count()).toBe(0);
  await wb().screenshot('extension-page');
});

test('the editor starts the MCP server, and a run that an agent records is listed', async () => {
  await wb().command('MCP: List Servers');
  await wb().pick('Heatline');
  await wb().pick('Start Server');
  await wb().command('MCP: List Servers');
  await wb().pick('Heatline');
  await wb().pick('Show Output');
  await wb()
    .page.getByText(/Discovered\s5\stools/)
    .waitFor();

  // No chat model runs here, so the SDK's client stands in for the editor's agent.
  const stores = join(wb().server.home, 'user-data/User/globalStorage/heatline.heatline/runs');
  const args = [CLI, 'mcp', '--runs', join(stores, readdirSync(stores)[0])];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: FOLDER }));
  await client.callTool({ name: 'record', arguments: { command: [process.execPath, 'app.js'] } });
  await client.close();
  await wb().command('View: Show Analyze');
  await wb().treeRows('Runs', 'Agent: node app.js').waitFor();
  await wb().screenshot('agent-run');
});
