// Drives the installed .vsix in a real workbench. Benchmarks and screenshots use it too.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import type { Browser, Locator, Page } from 'playwright-core';
import { launchBrowser } from './workbench-browser';
import {
  PROJECT,
  RESET_KEY,
  startWorkbenchServer,
  type ServerOptions,
  type WorkbenchServer,
} from './workbench-server';

const TIMEOUT_MS = 60_000;
const THEMES = {
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  light: { name: 'Light Modern', className: 'vs' },
  'high-contrast': { name: 'Default High Contrast', className: 'hc-black' },
};

export const USUAL_VIEWPORT = { width: 1440, height: 900 };

export interface WorkbenchOptions extends ServerOptions {
  viewport?: { width: number; height: number };
}

export class Workbench {
  private constructor(
    readonly page: Page,
    readonly folder: string,
    readonly server: WorkbenchServer,
    private readonly browser: Browser,
  ) {}

  /** Opens a folder. `npm run package` must have run. */
  static async start(folder: string, options: WorkbenchOptions = {}) {
    const browser = await launchBrowser(options);
    let server: WorkbenchServer | undefined;
    try {
      server = await startWorkbenchServer(options);
      const page = await browser.newPage({
        viewport: options.viewport ?? USUAL_VIEWPORT,
        // Compressing the workbench's scripts would take longer than sending them.
        extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
        permissions: ['clipboard-read', 'clipboard-write'],
      });
      page.setDefaultTimeout(TIMEOUT_MS);
      page.on('dialog', (dialog) => void dialog.accept());
      const workbench = new Workbench(page, folder, server, browser);
      await page.goto(`${server.url}?folder=${encodeURIComponent(folder)}`);
      await workbench.ready();
      return workbench;
    } catch (error) {
      await browser.close();
      await server?.stop();
      throw error;
    }
  }

  async stop() {
    await this.browser.close();
    await this.server.stop();
  }

  /** Leaves no editor, heat, baseline or changed setting. Stored runs stay. */
  async reset() {
    this.server.resetSettings();
    await this.page.keyboard.press('Escape');
    await this.page.keyboard.press(RESET_KEY);
    await this.quickPickRows().first().waitFor();
    await this.quickInput.press('Escape');
  }

  /** Reloads the window, which restarts the extension. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  private async ready() {
    await this.page.locator('.activitybar [aria-label^="Analyze"]').first().waitFor();
  }

  /** Runs a palette command by its whole label, such as `Heatline: Profile Current File`. */
  async command(label: string) {
    const whole = new RegExp(`^${label.replace(/[.*+?^$()[\]{}|\\]/g, '\\$&')}$`);
    const name = this.page.locator('.label-name', { hasText: whole });
    await this.search(`>${label}`, this.quickPickRows().filter({ has: name }));
  }

  /** Opens a file of the folder, or one given by its absolute path. */
  async openFile(path: string, line?: number) {
    const file = resolve(this.folder, path);
    const name = file.replace(/.*[\\/]/, '');
    await this.search(line ? `${file}:${line}` : file, this.quickPickRows(name));
    await this.page
      .locator('.editor-group-container.active .tab.active', { hasText: name })
      .waitFor();
    // A text editor takes the focus some time after its tab shows, which would close a palette.
    if (!/\.(heatline|cpuprofile)$/.test(name)) {
      await this.page
        .locator(`.monaco-editor.focused[data-uri$="${encodeURIComponent(name)}"]`)
        .waitFor();
    }
  }

  /**
   * Entries arrive late after a start, and an open palette does not look for them again. An editor
   * that takes the focus closes it.
   */
  private async search(text: string, row: Locator) {
    for (let timeout = 2000; ; timeout *= 2) {
      try {
        await this.page.keyboard.press('F1');
        await this.enter(text, timeout);
        await row.first().waitFor({ timeout });
        return await row.first().click({ timeout: 5 * timeout });
      } catch (error) {
        if (timeout > TIMEOUT_MS) {
          throw error;
        }
        await this.page.keyboard.press('Escape');
      }
    }
  }

  /**
   * Sets the text of the quick input without the keyboard. An editor that has just opened can take
   * the focus at any moment, and typed text would then go into its file.
   */
  async enter(text: string, timeout = TIMEOUT_MS) {
    await this.quickInput.waitFor({ timeout });
    await this.quickInput.evaluate((input: HTMLInputElement, value) => {
      input.value = value;
      input.dispatchEvent(new Event('input'));
    }, text);
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  quickPickRows(hasText?: string | RegExp) {
    return this.page.locator('.quick-input-widget .monaco-list-row:visible', { hasText });
  }

  /** Clicks the first row of the open quick pick that has this text. */
  async pick(text: string | RegExp) {
    await this.quickPickRows(text).first().click();
  }

  /** For a command with one list. A report that takes the focus back from the palette closes it. */
  async commandWithPick(label: string, text: string) {
    for (let triesLeft = 3; ; triesLeft--) {
      try {
        await this.command(label);
        return await this.quickPickRows(text).first().click({ timeout: 15_000 });
      } catch (error) {
        if (triesLeft === 0) {
          throw error;
        }
      }
    }
  }

  /** Waits for the input box with this prompt or title, and answers it. */
  async answer(prompt: string | RegExp, text: string) {
    await this.page.locator('.quick-input-widget:visible', { hasText: prompt }).waitFor();
    await this.enter(text);
    await this.quickInput.press('Enter');
  }

  /**
   * Opens the menu of `owner` and chooses from it. A workbench that is starting or opening an editor
   * closes its menus, so this may take several tries.
   */
  async menu(owner: Locator, name: string, button: 'left' | 'right' = 'right') {
    const item = this.page.getByRole('menuitem', { name }).last();
    for (let triesLeft = 10; ; triesLeft--) {
      try {
        await owner.click({ button });
        // A menu ignores the mouse for its first 100 ms.
        return await item.click({ delay: 150, timeout: 5000 });
      } catch (error) {
        if (triesLeft === 0) {
          throw error;
        }
        await this.page.keyboard.press('Escape');
      }
    }
  }

  notification(hasText: string | RegExp) {
    return this.page.locator('.notification-toast', { hasText }).first();
  }

  statusBarItem(hasText: string | RegExp) {
    return this.page.locator('.statusbar-item:visible', { hasText }).first();
  }

  /** The rows of a side bar view, such as `Runs` or `Hot Lines`. */
  treeRows(view: string, hasText?: string | RegExp) {
    const header = this.page.locator('.pane-header .title', { hasText: new RegExp(`^${view}$`) });
    return this.page.locator('.pane', { has: header }).locator('.monaco-list-row', { hasText });
  }

  /** Takes effect a moment later, when the workbench notices the file. */
  setSetting(name: string, value: unknown) {
    this.server.writeSettings({ [name]: value });
  }

  async setTheme(theme: keyof typeof THEMES) {
    this.setSetting('workbench.colorTheme', THEMES[theme].name);
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
  }

  /** The content of the last visible webview. */
  get webview() {
    const outer = this.page.locator('iframe.webview.ready:visible').last().contentFrame();
    return outer.locator('iframe#active-frame').contentFrame();
  }

  /** The visible text editor of a file, by the end of its name, or else the first one. */
  editor(file = '') {
    const named = file ? `[data-uri$="${file}"]` : '';
    return this.page.locator(`.editor-instance .monaco-editor[data-uri]${named}:visible`).first();
  }

  /** What is painted beside each line on screen that has heat, such as `{ 3: '59%' }`. */
  async heat(file?: string) {
    const cells = await this.heatCells(file);
    return Object.fromEntries(cells.map(({ line, text }) => [line, text]));
  }

  heatCells(file?: string) {
    return this.editor(file).evaluate((editor) => {
      const lineAt = new Map<string | undefined, number>();
      for (const number of editor.querySelectorAll('.line-numbers')) {
        lineAt.set(number.parentElement?.style.top, Number(number.textContent));
      }
      const cells = [...editor.querySelectorAll('.view-line [class*=ced-]')].flatMap((element) =>
        ['::before', '::after'].map((side) => {
          const { content, backgroundColor } = getComputedStyle(element, side);
          return {
            line: lineAt.get(element.closest<HTMLElement>('.view-line')?.style.top) ?? 0,
            text: content.startsWith('"') ? content.slice(1, -1).trim() : '',
            background: backgroundColor,
          };
        }),
      );
      return cells.filter(({ text }) => text).sort((a, b) => a.line - b.line);
    });
  }

  /** Points at the heat of the line with this text, and gives the hover. */
  async hover(file: string, hasText: string) {
    await this.page.mouse.move(0, 0);
    const hover = this.page.locator('.monaco-hover:visible', { hasText: '%' });
    await hover.waitFor({ state: 'hidden' });
    const line = this.editor(file).locator('.view-line', { hasText }).first();
    await line.hover({ position: { x: 20, y: 8 } });
    return hover;
  }

  /** The text of each lens on screen, from the top down. */
  lenses(file?: string) {
    return this.editor(file)
      .locator('.codelens-decoration:visible')
      .evaluateAll((lenses) =>
        lenses
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((lens) => (lens.textContent ?? '').replaceAll('\u00a0', ' ').trim()),
      );
  }

  /** Such as `Ln 5, Col 1`. */
  cursorPosition() {
    return this.statusBarItem(/^Ln \d/).innerText();
  }

  /** Heatline's server, known by this workbench's own folder. The figures are NaN without one. */
  engineProcess() {
    const processes = execFileSync('ps', ['-eo', 'pid,rss,args'], { encoding: 'utf8' }).split('\n');
    const isOwn = (line: string) =>
      line.includes(this.server.home) && /dist\/server\.js/.test(line);
    const [pid = NaN, kilobytes = NaN] = processes.find(isOwn)?.match(/\d+/g)?.map(Number) ?? [];
    return { pid, megabytes: kilobytes / 1024 };
  }

  /** Writes `test-results/NAME.png` and gives its path. */
  async screenshot(name: string) {
    const path = join(PROJECT, 'test-results', `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }
}
