import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeRun } from '../../src/formats/run-file/write-run';
import { heatline, reportIn, scratchFolder } from '../support/cli';
import { drawnProfile } from '../support/drawn-profile';

const folder = scratchFolder();
const cli = (...args: string[]) => heatline(args, { cwd: folder });
const SOURCE = 'function main() {\n  spin();\n}\nfunction spin() {\n  for (;;) work();\n}\n';
const ODD_NAME = '`|<b>@all\u001b[2J';

beforeAll(async () => {
  const options = { run: { collector: 'precise' }, files: { '/app/x.js': SOURCE } };
  const write = (name, drawing) => writeRun(drawnProfile(drawing, options), join(folder, name));
  await write('base', '250 main#1:2\n750 main#1:2 > spin#4:5\n100 (idle)');
  await write('head', '250 main#1:2\n1500 main#1:2 > spin#4:5');
  const odd = drawnProfile('900 odd@/app/y.js', options);
  odd.functions.name[0] = ODD_NAME;
  await writeRun(odd, join(folder, 'odd'));
  writeFileSync(join(folder, 'notes.txt'), 'hello');
});

describe('report', () => {
  const spin = { name: 'spin', file: '/app/x.js' };
  it.each([
    ['lines', [], { file: '/app/x.js', line: 5, selfSamples: 750, selfMs: 750, totalSamples: 750 }],
    ['functions', [], { ...spin, line: 4, selfSamples: 750, selfMs: 750, totalMs: 750 }],
    ['callers', ['--function', 'spin'], { name: 'main', line: 1, totalSamples: 750 }],
    ['callees', ['--function', 'main'], { ...spin, totalSamples: 750 }],
    ['tree', [], { name: 'main', depth: 0, selfSamples: 250, totalSamples: 1000 }],
    ['bottom-up', [], { ...spin, depth: 0, selfSamples: 750 }],
    ['states', [], { name: 'JavaScript', samples: 1000 }],
    ['threads', [], { name: 'main', samples: 1100 }],
  ])('gives the fields of --view %s as JSON', async (view, flags, first) => {
    const { totalSamples, warnings, rows } = await reportIn(folder, 'base', view, flags);
    expect(totalSamples).toBe(1100);
    expect(warnings).toBeInstanceOf(Array);
    expect(rows[0]).toMatchObject(first);
  });

  it('takes a time range, a filter and a limit as users type them', async () => {
    const flags = ['--from', '200ms', '--to', '300', '--filter', 'Self > 0', '--limit', '1'];
    const { totalSamples, rows } = await reportIn(folder, 'base', 'Functions', flags);
    expect([totalSamples, rows.length, rows[0].selfSamples]).toEqual([100, 1, 50]);
  });

  it('prints a table in which a name cannot steer the terminal', async () => {
    expect((await cli('report', 'base')).stdout).toMatch(/75% +750 +750 ms .* spin +\/app\/x.js:4/);
    expect((await cli('report', 'odd')).stdout).toContain('@all�[2J');
  });
});

it('annotates the source as it ran', async () => {
  const { stdout } = await cli('annotate', 'base', 'x.js');
  expect(stdout).toMatch(/^ +75% +750 +750 ms .* 5 │ {3}for \(;;\) work\(\);$/m);
  expect(stdout).toMatch(/^ +4 │ function spin\(\) \{$/m);
});

it('saves a run without its sources, with the same figures', async () => {
  await cli('export', 'base', '--format', 'heatline-without-sources', '-o', 'bare');
  expect((await reportIn(folder, 'bare', 'lines')).rows).toEqual(
    (await reportIn(folder, 'base', 'lines')).rows,
  );
  expect((await cli('annotate', 'bare', 'x.js')).stderr).toContain('no text for /app/x.js');
});

describe("another tool's profile, saved as a run", () => {
  const source = join(folder, 'imported.js');
  const save = (output: string) => cli('export', 'imported', '--format', 'heatline', '-o', output);
  const linesOf = async (run: string) => (await reportIn(folder, run, 'lines')).rows;
  // The tick of `main` is on a line of `spin`, which only the source can tell.
  const placed = [{ name: 'spin', line: 5, selfSamples: 2 }];

  beforeAll(() => {
    const url = pathToFileURL(source).href;
    const callFrame = { functionName: 'main', scriptId: '1', url, lineNumber: 0, columnNumber: 13 };
    const nodes = [{ id: 1, callFrame, hitCount: 2, positionTicks: [{ line: 5, ticks: 2 }] }];
    const profile = { nodes, startTime: 0, endTime: 3000, samples: [1, 1], timeDeltas: [9, 999] };
    writeFileSync(join(folder, 'imported'), JSON.stringify(profile));
  });

  it('takes its sources along', async () => {
    writeFileSync(source, SOURCE);
    await save('with');
    rmSync(source);
    expect(await linesOf('with')).toMatchObject(placed);
    expect((await cli('annotate', 'with', 'imported.js')).stdout).toContain('for (;;) work();');
  });

  it('can find them later if there were none', async () => {
    rmSync(source, { force: true });
    await save('without');
    writeFileSync(source, SOURCE);
    expect(await linesOf('without')).toMatchObject(placed);
  });
});

describe('compare', () => {
  const sides = (base: string, head: string) => ['compare', '--base', base, '--head', head];

  it('gives the fields of its rows as JSON', async () => {
    const { status, stdout } = await cli(...sides('base', 'head'), '--json');
    expect(status).toBe(0);
    expect(JSON.parse(stdout).rows).toMatchObject([
      { name: 'spin', file: '/app/x.js', line: 4, baseMs: 750, headMs: 1500, verdict: 'slower' },
      { name: 'main', verdict: 'same' },
    ]);
  });

  it('prints a changed row before larger differences that mean nothing', async () => {
    const save = async (name: string, drawing: string) => {
      const path = join(scratchFolder(), `${name}.heatline`);
      await writeRun(drawnProfile(drawing), path);
      return path;
    };
    const base = await save('base', '20000 large#1:2\n100 small#4:5');
    const head = await save('head', '20400 large#1:2\n400 small#4:5');
    const { stdout } = await cli(...sides(base, head));
    expect(stdout).toMatch(/^slower .* small .*\n.* large /m);
  });

  it('fails on a regression only', async () => {
    const status = async (...args) => (await cli(...args, '--fail-on-regression')).status;
    expect(await status(...sides('base', 'head'))).toBe(1);
    expect(await status(...sides('base', 'head'), '--threshold', '150%')).toBe(0);
    expect(await status(...sides('head', 'base'))).toBe(0);
  });

  it('keeps a name as text in Markdown', async () => {
    const { stdout } = await cli(...sides('base', 'odd'), '--markdown');
    expect(stdout).toContain('| `` `\\|<b>@all�[2J `` |');
  });
});

it.each([
  [['report', 'nothing'], 'nothing'],
  [['report', 'notes.txt'], 'notes.txt'],
  [['report', 'base', '--view', 'callers'], '--function'],
  [['report', 'base', '--view', 'pie'], 'Choose one of'],
  [['report', 'base', '--filter', 'self > x'], 'column 8'],
  [['report', 'base', '--from', '9', '--to', '1'], 'swap'],
  [['report', 'base', '--limit', '-1'], 'whole number'],
  [['report', 'base', '--region', 'checkout'], 'console.profile'],
  [['report', 'base', '--jsn'], '--json'],
  [['annotate', 'base', 'y.js'], 'No sample fell in y.js'],
  [['export', 'base', '--format', 'csv', '-o', 'base'], 'the profile itself'],
  [['compare', '--base', 'base'], '--head'],
])('answers %j with one sentence and status 2', async (args, cause) => {
  const { status, stdout, stderr } = await cli(...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^heatline: [^\n]+\n$/);
  expect(stderr).toContain(cause);
});
