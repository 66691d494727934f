import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { ReportPage } from '../../support/report-page';
import { FOLDER, useWorkbench } from '../../support/workbench-fixture';
import { MARKUP, writeShopProfile } from './shop-profile';

const VIEWS = [
  'Summary',
  'Functions',
  'Lines',
  'Call Tree',
  'Caller/Callee',
  'Details',
  'Flame Graph',
];

const wb = useWorkbench(() => {
  writeShopProfile(FOLDER, 'shop.cpuprofile');
  writeFileSync(join(FOLDER, 'notes.txt'), '');
});
const report = () => new ReportPage(wb());
const rows = (label: string) => expect.poll(() => report().rows(label));
const names = (label: string) => expect.poll(() => report().names(label));
const text = (selector: string) => expect.poll(() => report().frame.locator(selector).innerText());

beforeEach(async () => {
  await wb().openFile('shop.js');
  await report().open('shop.cpuprofile');
});

async function press(...keys: string[]) {
  for (const key of keys) {
    await wb().page.keyboard.press(key);
    await report().settled();
  }
}

describe('the views of a run', () => {
  it('opens on a summary, sorts and groups functions, and keeps markup as text', async () => {
    expect(await wb().editor('shop.js').isVisible()).toBe(true);
    expect(await report().frame.getByRole('tab').allInnerTexts()).toEqual(VIEWS);
    expect((await report().rows('Your lines'))[0]).toMatch(/^shop.js:8 for .* 50% 500 ms$/);
    expect(await report().names('Hot path')).toEqual(['main', 'checkout', 'price']);
    await text('.summary').toMatch(/Own code\s+81%\s+810 ms\s+Dependencies\s+5.0%/);
    await text('.summary').toMatch(/By VM state\s+JavaScript\s+90%/);

    await report().show('Functions');
    await rows('Functions').toContain('parse shop.js:1 35% 350 ms 30% 35%');
    await names('Functions').toContain(MARKUP);
    expect(await report().frame.locator('main b, main img').count()).toBe(0);

    await report().choose('Samples');
    await rows('Functions').toContain('parse shop.js:1 35% 350 30% 35%');
    await report().choose('Time');

    await report()
      .frame.getByRole('columnheader', { name: 'Total share' })
      .getByRole('button')
      .click();
    await expect.poll(async () => (await report().names('Functions'))[0]).toBe('main');
    await rows('Functions').toContain('parse shop.js:1 35% 30% 35% 350 ms');
    await report()
      .frame.getByRole('columnheader', { name: 'Cost share' })
      .getByRole('button')
      .click();

    await report().choose('By package');
    await rows('Packages').toContain('pad 5.0% 50 ms 5.0% 5.0%');
    await report().choose('By file');
    await report().row('Files', 'shop.js').hover();
    await report().button('Filter to Its Contents').click();
    await names('Functions').toEqual(['price', 'parse', 'main', 'checkout']);
    await report().button('Clear Filter').click();
    await names('Functions').toContain('pad');
  });

  it('opens the source of a row beside the report, and copies the selected rows', async () => {
    await report().show('Lines');
    await report().row('Lines', 'shop.js:3').click();
    await expect
      .poll(() => wb().editor('shop.js').locator('.active-line-number').innerText())
      .toBe('3');
    await press('Home', 'Enter');
    await expect.poll(() => wb().cursorPosition()).toContain('Ln 8');
    expect(await report().grid('Lines').isVisible()).toBe(true);

    await report().show('Functions');
    await report()
      .grid('Functions')
      .click({ position: { x: 150, y: 11 } });
    await press('Home', 'Shift+ArrowDown', 'Control+c');
    const copied = async () => {
      const clipboard = await wb().page.evaluate(() => navigator.clipboard.readText());
      return clipboard.replaceAll(FOLDER, '').split('\n');
    };
    await expect
      .poll(copied)
      .toEqual([
        'Function\tCost share\tCost time\tCost samples\tSelf share\tSelf time\tSelf samples\tTotal share\tTotal time\tTotal samples',
        'price (/shop.js:6)\t54%\t540 ms\t540\t50%\t500 ms\t500\t54%\t540 ms\t540',
        'parse (/shop.js:1)\t35%\t350 ms\t350\t30%\t300 ms\t300\t35%\t350 ms\t350',
      ]);

    await press('Control+a', 'Control+c');
    await expect.poll(copied).toHaveLength(10);
    expect(await copied()).toContainEqual(expect.stringMatching(/^'=1\+1 /));
  });

  it('opens the call tree on its hot path, and trims and folds it', async () => {
    await report().show('Call Tree');
    await names('Call tree').toEqual([
      'main',
      'checkout',
      'price',
      'format',
      'parse',
      MARKUP,
      '(garbage collector)',
    ]);
    await text('.notes').toContain('Trimmed: 1 call under 0.5%');

    await report().frame.getByLabel('Fold Node.js').check();
    await rows('Call tree').toContain('price shop.js:6 54% 540 ms 54%');
    await report().frame.getByLabel('Fold Node.js').uncheck();

    const fold = report().frame.getByRole('spinbutton', { name: 'Fold' });
    await fold.fill('5');
    await fold.press('Enter');
    await rows('Call tree').toContainEqual(expect.stringMatching(/^main › checkout /));
    await text('.notes').toContain('Folded: 1 call');
    await fold.fill('0');
    await fold.press('Enter');

    await report().choose('Bottom-up');
    await report().button('Expand Hot Path').first().click();
    await expect
      .poll(async () => (await report().names('Call tree')).slice(0, 4))
      .toEqual(['price', 'checkout', 'main', 'parse']);
  });

  it('goes from the tree to callers and callees and back, by keyboard alone', async () => {
    await report().show('Call Tree');
    await report().button('Collapse All').click();
    await names('Call tree').toEqual(['main', '(garbage collector)']);
    await report().grid('Call tree').focus();
    await press('Home', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowDown', 'ArrowDown');
    await text('.cursor .name').toBe('parse');
    await press('ArrowLeft', 'c');
    await text('.function-card h2').toBe('checkout');
    await rows('Callers').toEqual(['main shop.js:17 89% 890 ms']);
    await rows('Callees').toEqual(['price shop.js:6 54% 540 ms', 'parse shop.js:1 35% 350 ms']);

    await press('Enter');
    await text('.function-card h2').toBe('main');
    await press('Backspace');
    await text('.function-card h2').toBe('checkout');
    await press('Shift+Backspace');
    await text('.function-card h2').toBe('main');
  });

  it("is where a lens leads, and shows the function's source with its heat", async () => {
    await wb()
      .editor('shop.js')
      .locator('.codelens-decoration a', { hasText: 'cost 35%' })
      .first()
      .click();
    await text('.function-card h2').toBe('parse');
    await report().show('Details');
    await rows('Source').toEqual([
      '1 function parse(text) {',
      "20% 20% 2 const words = text.split(' ');",
      '10% 10% 3 return words.map(Number);',
      '4 }',
    ]);
    await names('Callees').toEqual(['pad']);
  });

  it('zooms and searches the flame graph', async () => {
    await report().show('Flame Graph');
    const canvas = report().frame.locator('.flame canvas');
    const thirdLevel = async (fraction: number) => ({
      position: { x: fraction * (await canvas.evaluate((it) => it.clientWidth)), y: 45 },
    });
    await canvas.hover(await thirdLevel(0.7));
    await text('.tooltip').toMatch(/^parse[^]*35% · 350 ms · 350 samples/);
    await canvas.click(await thirdLevel(0.7));
    await report().settled();
    await canvas.hover(await thirdLevel(0.1));
    await text('.tooltip').toMatch(/^parse/);

    await press('Escape', 'ArrowLeft');
    await text('#flame-status').toMatch(/^price Total 54%/);
    await report().frame.getByLabel('Search the flame graph').fill('PA');
    await text('.search-box').toBe('35% matches');
  });
});

describe('one selection everywhere', () => {
  it('completes a filter, passes it to the gutter, and says when it is wrong or matches nothing', async () => {
    await report().show('Functions');
    await report().filter.pressSequentially('na');
    await text('#completions').toBe('name');
    await press('ArrowDown', 'Enter');
    await report().filter.pressSequentially('~ parse and slef > 1');
    await text('.filter-error').toMatch(/Column 18: "slef" is not a field/);
    await text('.filter-error mark').toBe('s');

    await report().filter.fill('name ~ parse and self > 1%');
    await names('Functions').toEqual(['parse']);
    await expect.poll(() => wb().heat('shop.js')).toEqual({ 2: '20%', 3: '10%' });

    await wb().statusBarItem('Heat filtered').click();
    await expect.poll(() => report().filter.inputValue()).toBe('');
    await names('Functions').toContain('price');

    await report().filter.fill('nothing');
    await text('.placeholder').toContain('Nothing here matches the filter');
    await report().frame.locator('.placeholder').getByRole('button').click();
    await names('Functions').toContain('price');
  });

  it('filters by a range dragged on the timeline', async () => {
    await report().show('Functions');
    await report().dragTimeline(0.6, 0.9);
    await report().button('Filter by Selection').click();
    await expect.poll(() => wb().heat('shop.js')).toEqual({ 8: '100%' });
    await names('Functions').toEqual(['price', 'main', 'checkout']);
    await report().button('Clear Time Range').click();
    await names('Functions').toContain('parse');
  });

  it('keeps a range chosen with keys while hidden and across a reload', async () => {
    await report().show('Lines');
    await report().filter.focus();
    await press(...new Array(4).fill('Tab'), ...new Array(5).fill('Shift+ArrowLeft'), 'Enter');
    await text('.range-text').toBe('0.00 s – 0.50 s');
    await text('.notes').toMatch(/estimate/);
    await names('Lines').not.toContain('shop.js:8');

    const expectSameState = async () => {
      await text('[role=tab][aria-selected=true]').toBe('Lines');
      await text('.range-text').toBe('0.00 s – 0.50 s');
      await text('.cursor .name').toBe(second);
      await wb().statusBarItem('Heat filtered').waitFor();
    };
    const second = (await report().names('Lines'))[1];
    await report().grid('Lines').focus();
    await press('ArrowDown');

    await wb().openFile('notes.txt');
    await expect.poll(() => report().grid('Lines').isVisible()).toBe(false);
    await wb().page.getByRole('tab', { name: 'Report: shop.cpuprofile' }).click();
    await expectSameState();

    await wb().reload();
    await expectSameState();
  });
});

describe('the page', () => {
  it('has no serious fault at half width in any theme', async () => {
    for (const theme of ['dark', 'light', 'high-contrast'] as const) {
      await wb().setTheme(theme);
      await report().frame.locator(`body.vscode-${theme}`).waitFor();
      for (const view of VIEWS) {
        await report().show(view);
        await report().frame.locator('.grid, .flame').first().focus();
        expect(await report().faults(), `${view}, ${theme}`).toEqual([]);
      }
    }
  });

  it('runs no script but its own, and leads to the installed page on accuracy', async () => {
    const blocked = report()
      .frame.locator('body')
      .evaluate(
        (body) =>
          new Promise((resolve) => {
            document.addEventListener('securitypolicyviolation', (it) =>
              resolve(it.effectiveDirective),
            );
            body.append(
              Object.assign(document.createElement('script'), { text: 'document.title' }),
            );
          }),
      );
    expect(await blocked).toBe('script-src-elem');

    await report().button('How far to trust the figures').click();
    await wb().page.getByRole('tab', { name: 'Preview accuracy.md' }).waitFor();
    await wb().webview.locator('.markdown-body h1').waitFor();
  });
});
