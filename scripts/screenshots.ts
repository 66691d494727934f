// Retakes the pictures in `docs/images/` by using the packaged extension in a real workbench.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Workbench } from '../test/support/workbench';

const IMAGES = join('docs', 'images');
const FILE = 'orders.js';
const LIBRARIES = ['lodash', 'zod'];
/** The mended program makes its formatter once, and not for each order. */
const FORMATTER = "new Intl.NumberFormat('de', EUROS)";
/** For lenses and the canvas to be drawn, and notifications to fade. */
const SETTLE_MS = 3000;

async function shoot(workbench: Workbench, name: string): Promise<void> {
  await sleep(SETTLE_MS);
  await workbench.page.screenshot({ path: join(IMAGES, `${name}.png`) });
}

async function hidePanel(workbench: Workbench): Promise<void> {
  if (await workbench.page.locator('.part.panel').isVisible()) {
    await workbench.command('View: Toggle Panel Visibility');
  }
}

async function takeAll(workbench: Workbench, program: string): Promise<void> {
  await workbench.openFile(FILE);
  await workbench.command('View: Toggle Primary Side Bar Visibility');
  await workbench.command('Heatline: Profile Current File');
  await workbench.webview.getByRole('heading', { name: 'Your lines', exact: true }).waitFor();
  await hidePanel(workbench);
  await sleep(SETTLE_MS);
  await (await workbench.hover(FILE, 'Bill.parse')).waitFor();
  await shoot(workbench, 'heat-and-report');

  const faster = readFileSync(program, 'utf8')
    .replace(FORMATTER, 'euros')
    .replace(/^const EUROS = .*$/m, `$&\nconst euros = ${FORMATTER};`);
  writeFileSync(program, faster);
  await workbench.setTheme('light');
  await workbench.command('Heatline: Profile Again and Compare');
  await workbench.webview.getByText('Faster overall').waitFor();
  await hidePanel(workbench);
  await workbench.webview.getByRole('tab', { name: 'Lines' }).click();
  await workbench.page.mouse.move(0, 0);
  await shoot(workbench, 'comparison');
}

async function main(): Promise<void> {
  const parent = mkdtempSync(join(tmpdir(), 'heatline-'));
  const folder = join(parent, 'shop');
  cpSync(join('test', 'workloads', FILE), join(folder, FILE));
  for (const library of LIBRARIES) {
    const path = join('node_modules', library);
    cpSync(path, join(folder, path), { recursive: true });
  }
  mkdirSync(IMAGES, { recursive: true });
  const workbench = await Workbench.start(folder, {
    viewport: { width: 1400, height: 620 },
    settings: { 'editor.hover.above': false, 'breadcrumbs.enabled': false },
  });
  try {
    await takeAll(workbench, join(folder, FILE));
  } finally {
    await workbench.stop();
    rmSync(parent, { recursive: true, force: true });
  }
}

void main();
