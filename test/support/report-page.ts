// Drives the report's webview. Its benchmark uses it too.
import axe from 'axe-core';
import type { Workbench } from './workbench';

/** Keeps the explorer from selecting the open file, and from scrolling to it. */
export const STILL_EXPLORER = { settings: { 'explorer.autoReveal': false } };

export class ReportPage {
  constructor(private readonly workbench: Workbench) {}

  get frame() {
    return this.workbench.webview;
  }

  explorerItem(name: string) {
    return this.workbench.page.getByRole('treeitem', { name }).first();
  }

  async explorerMenu(file: string, name: string) {
    await this.workbench.menu(this.explorerItem(file), name);
  }

  /** Opens a file of the folder from the explorer's menu, and waits for its report. */
  async open(name: string) {
    await this.explorerMenu(name, 'Open as Profile');
    await this.frame.getByRole('heading', { level: 1, name }).waitFor();
    await this.settled();
  }

  async settled() {
    await this.frame.locator('main:not(:has([aria-busy=true])):has(h1)').waitFor();
  }

  async show(view: string) {
    await this.frame.getByRole('tab', { name: view }).click();
    await this.frame.getByRole('tabpanel', { name: view }).waitFor();
    await this.settled();
  }

  get filter() {
    return this.frame.getByRole('combobox', { name: 'Filter' });
  }

  button(name: string) {
    return this.frame.getByRole('button', { name });
  }

  choose(name: string) {
    return this.frame.getByRole('radio', { name, exact: true }).check();
  }

  grid(label: string) {
    return this.frame.locator(`.grid[aria-label="${label}"]`);
  }

  row(label: string, hasText: string | RegExp) {
    return this.grid(label).locator('.row:not(.header)', { hasText }).first();
  }

  /** What each row on screen reads, with a space between its parts. */
  async rows(label: string) {
    const texts = await this.grid(label).locator('.row:not(.header)').allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, ' ').trim());
  }

  /** The name in each row on screen. */
  names(label: string) {
    return this.grid(label).locator('.row .name').allInnerTexts();
  }

  /** Drags across the timeline, between two fractions of its width. */
  async dragTimeline(from: number, to: number) {
    const { mouse } = this.workbench.page;
    const box = await this.frame.locator('.plot').boundingBox();
    if (!box) {
      throw new Error('The timeline is not on screen.');
    }
    await mouse.move(box.x + from * box.width, box.y + box.height / 2);
    await mouse.down();
    await mouse.move(box.x + to * box.width, box.y + box.height / 2, { steps: 2 });
    await mouse.up();
  }

  /** The serious and critical findings of axe-core, and whether the page is wider than its tab. */
  async faults() {
    const body = this.frame.locator('body');
    if (await body.evaluate(() => !('axe' in window))) {
      await body.evaluate(axe.source);
    }
    return body.evaluate(async () => {
      const checker = (window as unknown as { axe: typeof axe }).axe;
      const { violations } = await checker.run({ preload: false, resultTypes: ['violations'] });
      const main = document.querySelector('main') as HTMLElement;
      return [
        ...violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
          ),
        ...(main.scrollWidth > main.clientWidth ? ['The page is too wide.'] : []),
      ];
    });
  }
}
