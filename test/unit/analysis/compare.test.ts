import { describe, expect, it } from 'vitest';
import { compareRuns, runOf } from '../../../src/engine/engine';
import { drawnProfile, type DrawingOptions } from '../../support/drawn-profile';

const RECORDED = { collector: 'precise' };
const open = (drawing: string, options: DrawingOptions = {}) =>
  runOf(drawnProfile(drawing, { run: RECORDED, ...options }), { workspaceFolders: [] });

async function compare(base, head) {
  const comparison = await compareRuns(await Promise.all(base), await Promise.all(head));
  const table = (name, options = {}) => comparison.view('table', options, { table: name });
  const verdicts = (name, options = {}) =>
    table(name, options)
      .rows.map((row) => `${row.name}:${row.headPlace?.line} ${row.verdict}`)
      .sort();
  return { comparison, table, verdicts };
}

const BEFORE = `function parse(text) {
  const rows = text.split(',');
  return rows.map(Number);
}
function sum(rows) {
  rows.forEach((row) => {
    total += row;
  });
  rows.forEach((row) => {
    squares += row ** 2;
  });
}
function old() {
  return 'no longer needed';
}`;

const AFTER = `// Two new lines,
// and sum has moved above parse.
function sum(rows) {
  rows.forEach((row) => {
    total += row;
  });
  rows.forEach((row) => {
    squares += row * row;
  });
}
function parse(text) {
  const rows = text.split(',');
  return rows.map(Number);
}`;

const baseRun = () =>
  open('500 parse#1:2\n300 sum#5:6 > #6:7\n900 sum#5:9 > #9:10\n200 old#13:14', {
    files: { '/ci/base/src/app.js': BEFORE },
  });
const headRun = () =>
  open('500 parse#11:12\n300 sum#3:4 > #4:5\n200 sum#3:7 > #7:8', {
    files: { '/home/head/src/app.js': AFTER },
  });

describe('matching', () => {
  it('survives inserted lines, a moved function and another folder, for callbacks too', async () => {
    const { verdicts } = await compare([baseRun()], [headRun()]);
    expect(verdicts('functions')).toEqual([
      'old:undefined gone',
      'parse:11 same',
      'rows.forEach callback:4 same',
      'rows.forEach callback:7 faster',
    ]);
    expect(verdicts('lines')).toEqual([
      'old:undefined gone',
      'parse:12 same',
      'rows.forEach callback:5 same',
      'rows.forEach callback:8 faster',
    ]);
    expect(verdicts('files')).toEqual(['app.js:null faster']);
  });

  it('compares a rewritten block as one', async () => {
    const run = (body: string, drawing: string) =>
      open(drawing, { files: { '/app/x.js': `function f() {\n${body}\n  return done;\n}` } });
    const { table } = await compare(
      [run('  first();\n  second();', '400 f#1:2\n400 f#1:3\n50 f#1:4')],
      [run('  one = 1;\n  two = 2;\n  three = 3;', '100 f#1:2\n100 f#1:4\n50 f#1:5')],
    );
    expect(table('lines').rows).toMatchObject([
      { base: 800, head: 200, verdict: 'faster', headPlace: { line: 2, endLine: 4 } },
      { base: 50, head: 50, headPlace: { line: 5 }, basePlace: { line: 4 } },
    ]);
  });

  it('calls a line that lost all its samples faster, where it stands now', async () => {
    const { verdicts } = await compare(
      [open('500 parse#1:2\n400 parse#1:3', { files: { '/app/x.js': BEFORE } })],
      [open('500 parse#11:12', { files: { '/app/x.js': AFTER } })],
    );
    expect(verdicts('lines')).toEqual(['parse:12 same', 'parse:13 faster']);
  });

  it('follows a renamed file by its content', async () => {
    const { table } = await compare(
      [open('500 parse#1:2', { files: { '/app/v1.js': BEFORE } })],
      [open('500 parse#11:12', { files: { '/app/v2.js': AFTER } })],
    );
    expect(table('files').rows).toMatchObject([{ base: 500, head: 500 }]);
  });

  it('does not take one package for another', async () => {
    const inPackage = (name) => open(`500 run@/app/node_modules/${name}/index.js`);
    const { verdicts } = await compare([inPackage('a')], [inPackage('b')]);
    expect(verdicts('functions')).toEqual(['run:1 new', 'run:undefined gone']);
  });

  it('does not take two files for one because both are an index.js', async () => {
    const inFolder = (folder: string, text: string) =>
      open('500 run#1:2', { files: { [`/app/${folder}/index.js`]: text } });
    const { verdicts } = await compare(
      [inFolder('a', 'function run() {\n  readAll();\n  parseAll();\n}')],
      [inFolder('b', 'function run() {\n  connect();\n  sendAll();\n}')],
    );
    expect(verdicts('files')).toEqual(['a/index.js:undefined gone', 'b/index.js:null new']);
    expect(verdicts('functions')).toEqual(['run:1 new', 'run:undefined gone']);
  });

  it('does not do so without sources either, but follows a checkout that moved', async () => {
    const imported = (drawing: string) => open(drawing, { run: {} });
    const apart = await compare(
      [imported('500 read@/app/a/index.js')],
      [imported('500 send@/app/b/index.js')],
    );
    expect(apart.table('files').rows).toHaveLength(2);
    const moved = await compare(
      [imported('500 main@/old/main.js\n500 slow@/old/index.js')],
      [imported('500 main@/new/main.js\n100 fast@/new/index.js')],
    );
    expect(moved.verdicts('files')).toEqual(['index.js:null faster', 'main.js:null same']);
  });

  it('calls a function that is still there and has no samples faster, not gone', async () => {
    const [both, one] = [
      open('500 parse#1:2\n400 sum#5:6\n300 (garbage collector)', {
        files: { '/app/x.js': BEFORE },
      }),
      open('500 parse#11:12', { files: { '/app/x.js': AFTER } }),
    ];
    expect((await compare([both], [one])).verdicts('functions')).toEqual([
      '(garbage collector):undefined faster',
      'parse:11 same',
      'sum:3 faster',
    ]);
    expect((await compare([one], [both])).verdicts('functions')).toContain('sum:5 slower');
  });

  it('does not take lines that one side does not know for zero', async () => {
    const files = { '/app/x.js': BEFORE };
    const [known, unknown] = ['500 parse#1:2\n400 parse#1:3', '300 parse#1:?'];
    for (const sides of [
      [known, unknown],
      [unknown, known],
    ]) {
      const { table } = await compare([open(sides[0], { files })], [open(sides[1], { files })]);
      expect(table('lines').rows).toEqual([]);
      expect(table('lines').summary.notes.join()).toContain('Some lines are left out');
    }
  });

  it('leaves out lines without sources that an edit has moved within their function', async () => {
    const { table } = await compare(
      [open('500 a#1:3\n400 a#1:4', { run: {} })],
      [open('100 a#1:11\n400 a#1:12', { run: {} })],
    );
    expect(table('lines').rows).toEqual([]);
  });

  it('goes by name without sources, and says so', async () => {
    const { table, verdicts } = await compare(
      [open('500 a#10:12\n300 #20:21', { run: {} })],
      [open('900 a#30:32\n300 #40:41', { run: {} })],
    );
    expect(verdicts('lines')).toEqual(['(anonymous, line 40):41 same', 'a:32 slower']);
    expect(table('functions').summary.notes.join()).toContain('matched by name');
  });
});

describe('a verdict', () => {
  const runs = (...counts: number[]) => counts.map((count) => open(`${count} a:2\n1000 b:3`));
  const verdictOfA = async (base, head, options = {}) =>
    (await compare(base, head)).table('functions', options).rows.find((r) => r.name === 'a')
      ?.verdict;

  it('needs more than sampling error', async () => {
    expect(await verdictOfA(runs(20), runs(30))).toBe('same');
    expect(await verdictOfA(runs(2000), runs(3000))).toBe('slower');
  });

  it('needs more than the threshold', async () => {
    expect(await verdictOfA(runs(2000), runs(3000), { thresholdPercent: 60 })).toBe('same');
  });

  it('needs more than the variation between runs, where there are several', async () => {
    const steady = [runs(2000, 2020, 1990, 2010, 1980), runs(2600, 2620, 2590, 2610, 2580)];
    const erratic = [runs(2000, 2900, 1300, 2500, 1300), runs(2600, 3500, 1900, 3100, 1900)];
    expect(await verdictOfA(steady[0], steady[1])).toBe('slower');
    expect(await verdictOfA(erratic[0], erratic[1])).toBe('same');
  });

  it('says that single runs cannot show that variation', async () => {
    const { summary } = (await compare(runs(2000), runs(500))).table('files');
    expect(summary.headline).toBe('Faster overall: 50% less time.');
    expect(summary.notes.join()).toContain('run-to-run variation cannot be seen');
  });

  it('by share is the same for a longer run of the same work', async () => {
    const [short, long] = [open('1000 a:2\n500 b:3'), open('3000 a:2\n1500 b:3')];
    expect(await verdictOfA([short], [long])).toBe('slower');
    expect(await verdictOfA([short], [long], { measure: 'share' })).toBe('same');
  });

  it('compares a row whole if the filter accepts it on either side', async () => {
    const { table } = await compare(runs(3000), runs(100));
    const { rows } = table('functions', { filter: 'a and self > 50%' });
    expect(rows).toMatchObject([{ base: 3000, head: 100, verdict: 'faster' }]);
  });
});

it('draws what is gone in the differential flame graph too', async () => {
  const { comparison } = await compare([baseRun()], [headRun()]);
  const roots = comparison.view('flame', {}, {}).boxes.filter(({ depth }) => depth === 0);
  expect(roots.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    'sum faster',
    'parse same',
    'old gone',
  ]);
  expect(roots.reduce((sum, { width }) => sum + width, 0)).toBeCloseTo(1);
});
