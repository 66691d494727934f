// Retakes the pictures in `docs/images/` by using the packaged extension in a real workbench.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Workbench } from '../test/support/workbench';

const IMAGES = join('docs', 'images');
const FILE = 'word-count.js';
const SLOW_LINE = 'if (!stopWords.includes(word)) {';
const FAST_LINE = 'if (!stopSet.has(word)) {';
/** For lenses and the canvas to be drawn, and notifications to fade. */
const SETTLE_MS = 3000;

async function shoot(workbench: Workbench, name: string): Promise<void> {
  await workbench.page.mouse.move(0, 0);
  await sleep(SETTLE_MS);
  await workbench.page.screenshot({ path: join(IMAGES, `${name}.png`) });
}

async function takeAll(workbench: Workbench, program: string): Promise<void> {
  await workbench.openFile(FILE);
  await workbench.command('View: Toggle Primary Side Bar Visibility');
  await workbench.command('Heatline: Profile Current File');
  await workbench.webview.getByText('Hottest lines').waitFor();
  await workbench.command('View: Toggle Panel Visibility');
  await shoot(workbench, 'heat-and-report');

  const faster = readFileSync(program, 'utf8')
    .replace(SLOW_LINE, FAST_LINE)
    .replace(/^const stopWords.*$/m, '$&\nconst stopSet = new Set(stopWords);');
  writeFileSync(program, faster);
  await workbench.setTheme('light');
  await workbench.command('Heatline: Profile Again and Compare');
  await workbench.webview.getByText('Faster overall').waitFor();
  await shoot(workbench, 'comparison');
}

async function main(): Promise<void> {
  const parent = mkdtempSync(join(tmpdir(), 'heatline-'));
  const folder = join(parent, 'examples');
  cpSync('examples', folder, { recursive: true });
  mkdirSync(IMAGES, { recursive: true });
  const workbench = await Workbench.start(folder, { viewport: { width: 1400, height: 760 } });
  try {
    await takeAll(workbench, join(folder, FILE));
  } finally {
    await workbench.stop();
    rmSync(parent, { recursive: true, force: true });
  }
}

void main();
