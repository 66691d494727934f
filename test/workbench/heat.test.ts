// What the installed extension paints in the editor.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeRun } from '../../src/formats/run-file/write-run';
import { record, report, ROOT, scratchFolder, WORKLOADS } from '../support/cli';
import { drawnProfile } from '../support/drawn-profile';
import { CAN_USE_PERF, workload } from '../support/native';
import { ReportPage } from '../support/report-page';
import { useWorkbench } from '../support/workbench-fixture';

const folder = scratchFolder();
const APP = join(folder, 'app.js');
const SOURCE = `function hot(rows) {
  const text = JSON.stringify(rows);
  return text.length;
}
function main() {
  return hot([]) + cold();
}
`;
const MENDED = `// Mended.\n${SOURCE.replace('JSON.stringify(rows)', 'rows.join()')}`;
const MARKUP = '=1+1 <b>a</b> [x](y) $(flame)';

function write(path: string, text: string) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

async function prepare() {
  cpSync(join(WORKLOADS, 'split.js'), join(folder, 'split.js'));
  write('app.js', SOURCE);
  write('cold.js', 'function cold() {\n  return 1;\n}\n');
  const files = {
    [APP]: SOURCE,
    [join(folder, 'cold.js')]: 'function cold() {\n  return 1;\n}\n',
    [join(folder, 'deleted.js')]: 'function lost() {\n  return kept;\n}\n',
  };
  const drawn = drawnProfile(
    `600 main#5:6 > hot#1:2 > !Builtin_JsonStringify
     300 main#5:6 > hot#1:3
      70 main#5:6 > lost#1:2@${join(folder, 'deleted.js')}
      30 main#5:6 > cold#1:2@${join(folder, 'cold.js')}`,
    { files, run: { collector: 'precise' }, knows: { deopts: true } },
  );
  drawn.frames.column[1] = 16;
  drawn.deopts = [1, 2].map((time) => ({ frame: 1, thread: 0, time, reason: 'wrong map' }));
  await writeRun(drawn, join(folder, 'drawn.heatline'));

  const save = (name: string, text: string, drawing: string) => {
    const options = { files: { [APP]: text }, run: { collector: 'inspector' } };
    return writeRun(drawnProfile(drawing, options), join(folder, name));
  };
  await save('before.heatline', SOURCE, '1200 hot#1:2\n300 hot#1:3');
  await save('later.heatline', MENDED, '450 hot#2:3\n900 hot#2:4');

  const worker = 'const run = (rows) => {\n  return JSON.stringify(rows);\n};\n';
  write('api/worker.js', worker);
  write('web/worker.js', worker);
  const callFrame = { functionName: MARKUP, scriptId: '1', url: 'file:///srv/worker.js' };
  const nodes = [
    { id: 1, callFrame: { functionName: '(root)', scriptId: '0', url: '' }, children: [2] },
    {
      id: 2,
      callFrame: { ...callFrame, lineNumber: 0, columnNumber: 12 },
      hitCount: 2,
      positionTicks: [{ line: 2, ticks: 2 }],
    },
  ];
  const times = { startTime: 0, endTime: 2000, samples: [2, 2], timeDeltas: [0, 1000] };
  write('container.cpuprofile', JSON.stringify({ nodes, ...times }));
  return folder;
}

const wb = useWorkbench(prepare);
const heat = (file = 'app.js') => expect.poll(() => wb().heat(file));
const position = () => expect.poll(() => wb().statusBarItem(/^Ln /).innerText());
const keys = () => wb().page.keyboard;

async function openProfile(name: string) {
  await wb().command('View: Close All Editors');
  await new ReportPage(wb()).open(name);
  await wb().command('View: Close All Editors');
}

async function recordAs(name: string, command: string[], flags: string[] = []) {
  cpSync(await record(command, flags), join(folder, name));
  await wb().command('Refresh Explorer');
  return name;
}

async function hoverOver(file: string, text: string) {
  await wb().page.mouse.move(0, 0);
  const line = wb().editor(file).locator('.view-line', { hasText: text });
  await line.hover({ position: { x: 20, y: 8 } });
  return wb().page.locator('.monaco-hover:visible', { hasText: 'Self' });
}

it('paints the three loops of split.js 10/30/60 with one command', async () => {
  await wb().openFile('split.js');
  await wb().command('Heatline: Profile Current File');
  await wb().webview.getByRole('tab', { name: 'Summary' }).waitFor();
  const largestError = async () => {
    const shares = await wb().heat('split.js');
    return Math.max(
      ...[10, 30, 60].map((truth, loop) => Math.abs(parseFloat(shares[4 + loop]) - truth)),
    );
  };
  await expect.poll(largestError).toBeLessThanOrEqual(5);
});

describe('with a run of known figures', () => {
  it('shows numbers, lenses and badges', async () => {
    await wb().command('View: Close All Editors');
    await wb().command('Heatline: Open Profile…');
    await wb().pick('drawn.heatline');
    await wb().webview.getByRole('heading', { level: 1, name: 'drawn.heatline' }).waitFor();
    await wb().command('View: Close All Editors');
    await wb().openFile('app.js');
    await heat().toEqual({ 2: '60%', 3: '30%' });
    await expect
      .poll(() => wb().lenses('app.js'))
      .toEqual([
        'hot: self 90% (900 samples, 900 ms) · total 90% (900 samples, 900 ms)',
        'main: self 0% (0 samples, 0 ms) · total 100% (1,000 samples, 1,000 ms)',
      ]);
    await wb().page.locator('.explorer-item[aria-label*="90% of the run"]').waitFor();
  });

  it('colours in proportion to the whole run, so a cold file looks cold', async () => {
    const opacity = async (file: string) => {
      const [{ background }] = await wb().heatCells(file);
      return Number(/rgba\(.*, (.*)\)/.exec(background)?.[1] ?? 1);
    };
    expect(await opacity('app.js')).toBe(1);
    await wb().openFile('cold.js');
    await heat('cold.js').toEqual({ 2: '3.0%' });
    expect(await opacity('cold.js')).toBeLessThan(0.2);
  });

  it('lets a click set a breakpoint on a hot line', async () => {
    await wb().openFile('app.js');
    const box = await wb()
      .editor('app.js')
      .locator('.line-numbers', { hasText: /^2$/ })
      .boundingBox();
    await wb().page.mouse.click(box!.x - 8, box!.y + box!.height / 2);
    await wb().page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
    await wb().command('Remove All Breakpoints');
  });

  it('gives figures, C++ entry points and linked callers in a hover', async () => {
    const hover = await hoverOver('app.js', 'JSON.stringify');
    expect(await hover.innerText()).toMatch(
      /60% \(600 samples[^]*Builtin_JsonStringify: JSON\.str/,
    );
    await hover.getByText('main', { exact: true }).click();
    await position().toContain('Ln 5,');
  });

  it('marks a repeated deoptimisation, in plain words', async () => {
    await wb().command('View: Focus Problems (Errors, Warnings, Infos)');
    const problem = wb().page.locator('.markers-panel .monaco-list-row', { hasText: 'V8 threw' });
    expect(await problem.innerText()).toMatch(
      /2 times, because an object had another shape[^]*Ln 2, Col 16/,
    );
    await wb().command('View: Toggle Panel Visibility');
  });

  it('switches between self and total, and off', async () => {
    await wb().statusBarItem('Heat: self').click();
    await heat().toEqual({ 2: '60%', 3: '30%', 6: '100%' });
    await wb().statusBarItem('Heat: total').click();
    await wb().command('Heatline: Toggle Heat');
    await heat().toEqual({});
    await wb().command('Heatline: Toggle Heat');
    await heat().toEqual({ 2: '60%', 3: '30%' });
  });

  it('follows typing, marks an edited line stale, and undoes both', async () => {
    await wb().openFile('app.js', 1);
    await keys().press('Enter');
    await keys().press('Enter');
    await heat().toEqual({ 4: '60%', 5: '30%' });
    await wb().openFile('app.js', 4);
    await keys().press('End');
    await keys().insertText(';');
    await heat().toEqual({ 4: '60%?', 5: '30%' });
    await wb().command('Undo');
    await heat().toEqual({ 4: '60%', 5: '30%' });
    await wb().command('File: Revert File');
    await heat().toEqual({ 2: '60%', 3: '30%' });
  });

  it('follows a change on disk, with the lens on its own function', async () => {
    write('app.js', `function added() {\n  return 0;\n}\n${SOURCE}`);
    await heat().toEqual({ 5: '60%', 6: '30%' });
    const top = async (selector: string, hasText: string) =>
      (await wb().editor('app.js').locator(selector, { hasText }).first().boundingBox())!.y;
    const gap = async () =>
      (await top('.view-line', 'hot(rows)')) - (await top('.codelens-decoration', 'hot:'));
    await expect.poll(async () => Math.abs((await gap()) - 15)).toBeLessThan(10);
  });

  it('walks the hot lines, into the stored text of a deleted file', async () => {
    await wb().command('Heatline: Go to Hottest Line');
    await position().toContain('Ln 5,');
    await wb().command('Heatline: Go to Next Hot Line');
    await position().toContain('Ln 6,');
    await wb().command('Heatline: Go to Next Hot Line');
    await heat('').toEqual({ 2: '7.0%' });
    expect(await wb().editor().innerText()).toContain('kept');
    await wb().command('Heatline: Go to Previous Hot Line');
    await position().toContain('Ln 6,');
  });

  it('obeys the settings', async () => {
    const cursor = wb().editor('app.js').locator('.cursors-layer .cursor');
    const left = () => cursor.evaluate((element: HTMLElement) => parseFloat(element.style.left));
    await expect.poll(left).toBeGreaterThan(60);
    wb().server.writeSettings({
      'heatline.heat.unit': 'milliseconds',
      'heatline.heat.style': 'border',
      'heatline.codeLens.enabled': false,
    });
    await heat().toEqual({ 5: '600ms', 6: '300ms' });
    await expect.poll(() => wb().lenses('app.js')).toEqual([]);
    await expect.poll(left).toBeLessThan(30);
    wb().server.writeSettings({
      'heatline.heat.unit': 'samples',
      'heatline.heat.style': 'column',
      'heatline.codeLens.enabled': true,
    });
    await heat().toEqual({ 5: '600', 6: '300' });
    wb().setSetting('heatline.heat.unit', 'percent');
    await heat().toEqual({ 5: '60%', 6: '30%' });
  });

  it.skipIf(process.platform !== 'linux')('carries on when its server is killed', async () => {
    const pid = wb().engineProcess().pid;
    process.kill(pid, 'SIGKILL');
    await expect
      .poll(() => wb().engineProcess().pid !== pid && wb().engineProcess().pid > 0)
      .toBe(true);
    write('app.js', SOURCE);
    await heat().toEqual({ 2: '60%', 3: '30%' });
  });

  it('clears', async () => {
    await wb().command('Heatline: Clear Heat');
    await heat().toEqual({});
  });
});

it('asks which file an ambiguous path means, and keeps names as text', async () => {
  await openProfile('container.cpuprofile');
  await wb().openFile('web/worker.js');
  await wb().notification('Several files').getByText('Choose the File…').click();
  expect(await wb().heat('worker.js')).toEqual({});
  await wb().pick('web');
  await heat('worker.js').toEqual({ 2: '100%' });
  expect(readFileSync(join(folder, '.vscode', 'settings.json'), 'utf8')).toContain('"/srv": "web"');
  await expect.poll(() => wb().lenses('worker.js')).toEqual([expect.stringContaining(MARKUP)]);
  expect(await (await hoverOver('worker.js', 'JSON.stringify')).innerText()).toContain(MARKUP);
});

it('shows a comparison in the gutter, and each run on its side of the source diff', async () => {
  write('app.js', MENDED);
  await wb().command('View: Close All Editors');
  await wb().openFile('app.js');
  await wb().command('Heatline: Compare Runs…');
  for (const name of ['before.heatline', 'later.heatline']) {
    await wb().pick('Choose Files…');
    await wb().pick(name);
  }
  await wb().page.locator('.tab', { hasText: 'Comparison' }).waitFor();
  await heat().toEqual({ 3: '−750ms', 4: '+600ms' });
  await expect
    .poll(() => wb().lenses('app.js'))
    .toEqual(['hot: 1,500 ms → 1,350 ms (−10%) · faster']);

  await wb().webview.getByRole('button', { name: 'Source Changes' }).click();
  const numbersOn = (side: string) =>
    wb()
      .page.locator(`.monaco-diff-editor .editor.${side} .view-line [class*=ced-]`)
      .evaluateAll((cells) =>
        cells.flatMap((cell) => /\d+%/.exec(getComputedStyle(cell, '::before').content) ?? []),
      );
  await expect.poll(() => numbersOn('original')).toEqual(['80%', '20%']);
  await expect.poll(() => numbersOn('modified')).toEqual(['33%', '67%']);
  await wb().command('View: Close Editor');
  await wb().page.locator('.tab:visible', { hasText: 'Comparison' }).waitFor();
});

it.skipIf(!CAN_USE_PERF)('switches between perf events, and lists the assembly', async () => {
  const program = workload('page-faults.js');
  const events = ['--collector', 'perf', '--event', 'cpu-clock,page-faults'];
  await openProfile(await recordAs('perf.heatline', [process.execPath, program], events));
  await wb().openFile(program, 5);
  const shareOn = async (line: number) =>
    parseFloat((await wb().heat('page-faults.js'))[line]) || 0;
  await expect.poll(() => shareOn(5)).toBeGreaterThan(30);
  const hover = await hoverOver('page-faults.js', 'Math.imul');
  expect(await hover.innerText()).toMatch(/cpu-clock: [^]*page-faults: /);

  await wb().command('Heatline: Show Assembly');
  await wb()
    .page.locator('.monaco-editor[data-uri*=".heatlisting"]')
    .locator('.view-line', { hasText: /%.*┊/ })
    .first()
    .waitFor();
  await wb().statusBarItem('Heatline Listing').waitFor();

  await wb().statusBarItem('cpu-clock').click();
  await wb().pick('page-faults');
  await expect.poll(async () => (await shareOn(6)) - (await shareOn(5))).toBeGreaterThan(10);
});

it('shows heat inside the TypeScript compiler, and follows typing there', async () => {
  const tsc = join(ROOT, 'node_modules', 'typescript', 'lib', 'tsc.js');
  const flags = ['--ignoreConfig', '--noEmit', '--skipLibCheck', '--target', 'es2023'];
  const source = join(ROOT, 'src', 'model', 'profile-builder.ts');
  const run = await recordAs('tsc.heatline', [process.execPath, tsc, ...flags, source]);
  const { rows } = await report(join(folder, run), 'lines', ['--filter', 'package = typescript']);
  const { file, line } = rows.find((row) => row.file.endsWith('_tsc.js'));
  await openProfile(run);
  await wb().openFile(file, line);
  await heat('_tsc.js').toHaveProperty(String(line));
  const before = await wb().heat('_tsc.js');
  await keys().press('Control+Shift+Enter');
  await heat('_tsc.js').toMatchObject({ [line + 1]: before[line] });
  await wb().command('File: Revert File');
});
