import { describe, expect, it } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { selectedProfile } from '../../../src/analysis/slice/selected-profile';
import { sampledMetric } from '../../../src/model/measurements';
import { drawnProfile, type DrawingOptions } from '../../support/drawn-profile';

const viewsOf = (drawing: string, options?: DrawingOptions) =>
  new ProfileViews(drawnProfile(drawing, options));
const figures = (rows) => rows.map((row) => [row.name, row.self.samples, row.total?.samples]);
const outline = (rows) =>
  rows.map(
    (row) => `${' '.repeat(row.depth)}${[row.name, ...row.folded].join('+')} ${row.total.samples}`,
  );

const APP = `
  10 main:2
  30 main:3 > parse#10:11
  40 main:4 > render#20:21 > draw#30:31
  18 main:4 > render#20:22 > pad#1:2@/app/node_modules/@a/pad/index.js > tick#40:41
   2 (garbage collector)
  50 (idle)`;

describe('tables', () => {
  it('leave idle time out of rows and shares, but not out of the sample count', () => {
    const { basis, rows } = viewsOf(APP).view('functions', {}, {});
    expect(basis).toMatchObject({ totalSamples: 150, idleSamples: 50, busyValue: 100 });
    expect(rows.map(({ name }) => name)).not.toContain('(idle)');
    expect(rows[0]).toMatchObject({ name: 'draw', self: { samples: 40, value: 40, share: 0.4 } });
  });

  it('sort and page', () => {
    const page = viewsOf(APP).view('functions', {}, { sortBy: 'total', offset: 1, limit: 2 });
    expect(figures(page.rows)).toEqual([
      ['render', 0, 58],
      ['draw', 40, 40],
    ]);
    expect(page.rowCount).toBe(7);
  });

  it('group by package', () => {
    expect(figures(viewsOf(APP).view('groups', {}, { by: 'package' }).rows)).toEqual([
      ['(own code)', 98, 98],
      ['(garbage collection)', 2, 2],
      ['@a/pad', 0, 18],
    ]);
  });

  it('give a total per line only where callers have positions', () => {
    const exact = viewsOf(APP).view('lines', {}, { sortBy: 'total', limit: 1 });
    expect(exact.rows[0]).toMatchObject({ line: 4, total: { samples: 58 } });
    const rough = viewsOf('5 main > a:7', { knows: { positions: 'line-totals' } });
    expect(rough.view('lines', {}, {}).rows).toMatchObject([{ line: 7, total: null }]);
  });

  it('show a recompiled function as one row with its tiers, and say what has no line', () => {
    const views = viewsOf('10 a:2/Ignition\n60 a:2/TurboFan\n30 a:?/TurboFan');
    const [row, ...others] = views.view('functions', {}, {}).rows;
    expect(others).toEqual([]);
    expect(row.tiers.map(({ samples }) => samples)).toEqual([90, 10]);
    expect(row.unplaced).toMatchObject([{ name: 'inlined code, line unknown', share: 0.3 }]);
    expect(views.view('cautions', {}, {})).toEqual([expect.stringContaining('30% is in inlined')]);
  });
});

describe('a selection', () => {
  it('of time counts the samples in it, and says when lines are estimates', () => {
    const range = { fromMs: 5, toMs: 20 };
    expect(figures(viewsOf(APP).view('functions', range, {}).rows)).toEqual([
      ['parse', 10, 10],
      ['main', 5, 15],
    ]);
    expect(viewsOf(APP).view('lines', range, {}).basis.notes).toEqual([]);
    const rough = viewsOf(APP, { knows: { positions: 'line-totals' } });
    expect(rough.view('lines', range, {}).basis.notes.join()).toContain('estimates');
  });

  it('is refused where the profile cannot give it', () => {
    const views = viewsOf(APP, { knows: { time: false, stacks: false } });
    expect(() => views.view('lines', { toMs: 1 }, {})).toThrow(/no sample times/);
    expect(() => views.view('flame', {}, {})).toThrow(/no call stacks/);
    expect(() => views.view('lines', { metric: 'cycles' }, {})).toThrow(/choose one of: time/);
  });

  it('is what an export holds', () => {
    const selected = selectedProfile(viewsOf(APP).slice({ filter: 'render', toMs: 90 }));
    expect(figures(new ProfileViews(selected).view('functions', {}, { limit: 2 }).rows)).toEqual([
      ['draw', 40, 40],
      ['tick', 10, 10],
    ]);
  });

  it('leaves the whole run on the timeline', () => {
    const { series } = viewsOf(APP).view('timeline', { toMs: 1 }, { buckets: 4, by: 'category' });
    expect(series.find(({ name }) => name === 'own')?.values).toEqual([37.5, 37.5, 23, 0]);
  });
});

describe('the call tree', () => {
  const tree = (shape) =>
    viewsOf(APP).view('tree', {}, { direction: 'top-down', expanded: 'all', ...shape });

  it('reads bottom-up', () => {
    expect(outline(tree({ direction: 'bottom-up', limit: 5 }).rows)).toEqual([
      'draw 40',
      ' render 40',
      '  main 40',
      'parse 30',
      ' main 30',
    ]);
  });

  it('trims and folds, and says how much', () => {
    const { rows, hidden } = tree({ trimPercent: 5, foldPercent: 5 });
    expect(outline(rows)).toEqual([
      'main 98',
      ' render 58',
      '  draw 40',
      '  pad+tick 18',
      ' parse 30',
    ]);
    expect(hidden).toEqual({ trimmedNodes: 1, trimmedShare: 0.02, foldedNodes: 1 });
  });

  it('keeps the small calls beside a folded one as children', () => {
    const views = viewsOf('92 main > wrapper > work\n4 main > sideJob\n4 main > fib');
    const shape = { direction: 'top-down', trimPercent: 0.5, foldPercent: 10 } as const;
    const { rows, hidden } = views.view('tree', {}, { ...shape, expanded: 'all' });
    expect(outline(rows)).toEqual(['main+wrapper+work 100', ' sideJob 4', ' fib 4']);
    expect(hidden.trimmedNodes).toBe(0);
  });

  it.each([
    ['draw ', 0.4],
    ['app', 0],
    ['x.js', 0.98],
    ['@a', 0.18],
    ['node_modules/', 0.18],
    [' ', null],
  ])('searches the flame graph for "%s", in a path only after a slash', (search, share) => {
    expect(viewsOf(APP).view('flame', {}, { search }).matchedShare).toBe(share);
  });

  it('charges folded categories to their callers', () => {
    expect(outline(tree({ foldCategories: ['dependency'] }).rows)).toContain('  tick 18');
    const views = viewsOf('5 load@node:m\n10 load@node:m > main > read@node:fs');
    const { rows } = views.view(
      'tree',
      {},
      { direction: 'top-down', expanded: 'all', foldCategories: ['node'] },
    );
    expect(figures(rows)).toEqual([
      ['main', 10, 10],
      ['load', 5, 5],
    ]);
  });

  it('expands the hot path, with keys that outlast a change of selection', () => {
    const views = viewsOf(APP);
    const { keys, rowIndex } = views.view('hotPath', {}, { direction: 'top-down', expanded: [] });
    const query = { direction: 'top-down', expanded: keys } as const;
    expect(views.view('tree', {}, query).rows[rowIndex]).toMatchObject({
      name: 'draw',
      parentRow: 1,
    });
    expect(outline(views.view('tree', { fromMs: 40, toMs: 50 }, query).rows)).toEqual([
      'main 10',
      ' render 10',
      '  draw 10',
    ]);
  });

  it('zooms and searches as a flame graph', () => {
    const views = viewsOf(APP);
    const render = views.view('flame', {}, {}).boxes.find(({ name }) => name === 'render');
    const { boxes, matchedShare } = views.view('flame', {}, { zoom: render?.key, search: 'PAD' });
    expect(boxes.map(({ name, width }) => [name, Math.round(58 * width)])).toEqual([
      ['main', 58],
      ['render', 58],
      ['draw', 40],
      ['pad', 18],
      ['tick', 18],
    ]);
    expect(matchedShare).toBe(0.18);
  });

  it('has C++ entry points only when asked', () => {
    const views = viewsOf('7 main:6 > !Builtin_JsonParse\n3 main:7');
    const rows = (entryPoints) =>
      outline(views.view('tree', {}, { direction: 'top-down', expanded: 'all', entryPoints }).rows);
    expect(rows(false)).toEqual(['main 10']);
    expect(rows(true)).toEqual(['main 10', ' Builtin_JsonParse 7']);
    expect(views.view('entryPoints', {}, {}).rows).toMatchObject([
      { samples: 7, explanation: 'JSON.parse', callers: [{ line: 6, samples: 7 }] },
    ]);
  });
});

describe('details', () => {
  it('of a line list what it called and who called its function', () => {
    const details = viewsOf(APP).view('lineDetails', {}, { script: 0, line: 22 });
    expect(details).toMatchObject({
      callees: [{ name: 'pad', total: { samples: 18 } }],
      callers: [{ name: 'main', total: { samples: 58 } }],
    });
  });

  it('of a function by name suggest a name that exists', () => {
    const ask = () => viewsOf(APP).view('callsByName', {}, { name: 'Render', side: 'callers' });
    expect(ask).toThrow('did you mean "render"?');
  });
});

it.each([
  [50, 'own'],
  [5, 'dependency'],
])("with %i samples against a dependency's 900, the program's lines are %s", (own, category) => {
  const views = viewsOf(`${own} main#1:2\n900 lint#1:2@/app/node_modules/x/i.js`);
  expect(views.view('lines', {}, { ofProgram: true }).rows).toMatchObject([{ category }]);
});

it.each([
  ['90 (idle)\n300 (program)\n900 (idle)', {}, 'mostly waiting'],
  ['300 work@/app/node_modules/x/i.js', {}, 'in dependencies'],
  ['300 lint@/app/node_modules/x/i.js', { exitCode: 1 }, 'in dependencies'],
  ['20 load@node:m', {}, 'only 20 ms'],
  ['0 load@node:m', {}, 'none at all'],
  ['20 load@node:m', { exitCode: 1 }, 'exit code 1'],
])('says why the user has no samples: %#', (drawing, run, reason) => {
  expect(viewsOf(drawing, { run }).view('summary', {}, {}).whyNoOwnCode).toContain(reason);
});

it('does not ask for more work where a program just had none of an event', () => {
  const profile = drawnProfile('0 main');
  profile.measurements[0].metrics = [sampledMetric('major-faults', 'count')];
  expect(new ProfileViews(profile).view('summary', {}, {}).whyNoOwnCode).toMatch(
    /the metric major-faults has none in this run\.$/,
  );
});
