import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ComparedRuns } from '../../../src/analysis/compare/compared-runs';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { costText } from '../../../src/presentation/figure-text';
import { LineTracker } from '../../../src/sources/edits/line-tracker';
import { drawnProfile, type DrawingOptions } from '../../support/drawn-profile';

const ZOD = '@/app/node_modules/zod/index.js';
const LODASH = '@/app/node_modules/lodash/index.js';
const FASTIFY = '@/app/node_modules/fastify/index.js';

const viewsOf = (drawing: string, options?: DrawingOptions) =>
  new ProfileViews(drawnProfile(drawing, options));

const API = `
  17 route#1:9${FASTIFY} > handler#10:12 > validate#3:4 > parse#1:2${ZOD} > isEqual#1:2${LODASH}
   2 route#1:9${FASTIFY} > handler#10:12 > validate#3:4
  30 route#1:9${FASTIFY} > handler#10:13 > map#5:6${LODASH} > format#20:21
   6 route#1:9${FASTIFY} > handler#10:13 > map#5:6${LODASH}
   5 route#1:9${FASTIFY} > handler#10:?
  25 route#1:9${FASTIFY} > write#1:2@node:http
   5 parse#1:2@node:http
  10 (garbage collector)
  50 (idle)`;

describe('cost', () => {
  const views = viewsOf(API);
  const { rows, onLines, elsewhere } = views.view('ownLines', {}, {});

  it('charges each sample to the innermost line of own code', () => {
    expect(rows.map(({ line, cost }) => [line, cost!.value])).toEqual([
      [21, 30],
      [4, 19],
      [13, 6],
    ]);
  });

  it('says where the cost went: to the package that the line chose', () => {
    const { line, costParts } = views.view('lineDetails', {}, { script: 1, line: 4 })!;
    expect(costText(line.cost!, costParts)).toBe('19%: zod 17%, this line 2.0%');
  });

  it('lists the rest of the run by package or kind', () => {
    expect(onLines.value).toBe(55);
    expect(elsewhere.map(({ name, value }) => [name, value])).toEqual([
      ['fastify', 25],
      ['garbage collection', 10],
      ['handler: inlined code, line unknown', 5],
      ['Node', 5],
    ]);
  });

  it('is given for own functions and files, while dependencies keep self time', () => {
    const functions = views.view('functions', {}, { sortBy: 'cost', limit: 4 }).rows;
    expect(functions.map(({ name, cost, self }) => [name, cost?.value, self.value])).toEqual([
      ['format', 30, 30],
      ['write', undefined, 25],
      ['validate', 19, 2],
      ['isEqual', undefined, 17],
    ]);
    const files = views.view('groups', {}, { by: 'file', sortBy: 'cost' }).rows;
    expect(files[0]).toMatchObject({ name: '/app/x.js', cost: { value: 60 } });
  });

  it('can be filtered by', () => {
    const filtered = views.view('ownLines', { filter: 'cost > 10% and self < 10%' }, {});
    expect(filtered.rows.map(({ line }) => line)).toEqual([4]);
    expect(filtered.onLines.value).toBe(55);
  });

  it('is not charged to a line for a function that it called and V8 did not record', () => {
    const page = viewsOf('9 main#1:2 > (program)\n1 main#1:2').view('ownLines', {}, {});
    expect(page.rows).toMatchObject([{ line: 2, cost: { value: 1 } }]);
    expect(page.elsewhere).toMatchObject([{ name: 'functions called from x.js:2', value: 9 }]);
  });

  it('adds up to the run, for any stacks and time range', () => {
    const frames = [
      'a#1:2',
      'a#1:3',
      'b#5:?',
      'b#5',
      `z#1:2${ZOD}`,
      'n#1:2@node:internal/modules/m',
      '(program)',
    ];
    const stack = fc.array(fc.constantFrom(...frames), { minLength: 1, maxLength: 5 });
    const drawings = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), stack), { minLength: 1 });
    const property = fc.property(drawings, fc.nat(10), (stacks, fromMs) => {
      const drawing = stacks.map(([count, names]) => `${count} ${names.join(' > ')}`).join('\n');
      const page = viewsOf(drawing).view('ownLines', { fromMs }, {});
      const sum = (figures: { value: number }[]) =>
        figures.reduce((all, { value }) => all + value, 0);
      expect(sum(page.rows.map(({ cost }) => cost!))).toBe(page.onLines.value);
      expect(sum([page.onLines, ...page.elsewhere])).toBe(page.basis.busyValue);
      page.rows.forEach((row) => expect(sum(row.costParts)).toBe(row.cost!.value));
    });
    fc.assert(property, { seed: 13 });
  });
});

describe('a figure without a line', () => {
  const drawing = `80 handler#10 > parse#1:2${ZOD}\n20 handler#10:11`;
  const gapOf = (run: DrawingOptions['run']) =>
    viewsOf(drawing, { run, knows: { positions: 'line-totals' } }).view('summary', {}, {}).gaps[0];

  it("stays in its function's cost, which is exact", () => {
    const [handler] = viewsOf(drawing).view('functions', {}, { sortBy: 'cost' }).rows;
    expect(handler.cost!.value).toBe(100);
    expect(handler.unplacedCost).toMatchObject([{ name: 'calls, line unknown', value: 80 }]);
  });

  it.each([
    [{ collector: 'inspector', command: ['node'] }, /precise collector/, true],
    [{ collector: 'inspector' }, /Start the program with Heatline/, false],
    [{}, /Start the program with Heatline/, false],
    [{ collector: 'inspector', command: ['node'], fallbackReason: 'Because.' }, /Because/, false],
  ])('has a next step that fits the run: %j', (run, advice, wantsPrecise) => {
    expect(gapOf(run)).toMatchObject({ advice: expect.stringMatching(advice), wantsPrecise });
  });

  it.each([
    [{ name: 'cpu-clock', unit: 'ms', reads: 'duration' }, /precise collector/, true],
    [{ name: 'page-faults', unit: 'count', reads: 'events' }, /^Read the function/, false],
  ] as const)("advises only what can count perf's %j", (metric, advice, wantsPrecise) => {
    const profile = drawnProfile('10 main/Ignition', { run: { collector: 'perf', command: [] } });
    profile.measurements[0].metrics = [{ ...metric, addsUp: 'sampled' }];
    expect(new ProfileViews(profile).view('summary', {}, {}).gaps).toMatchObject([
      {
        name: 'interpreted code, line unknown',
        advice: expect.stringMatching(advice),
        wantsPrecise,
      },
    ]);
  });
});

describe('a comparison', () => {
  const compare = (base: string, head: string) => {
    const [before, after] = [base, head].map((drawing) => [
      { title: 'run', views: viewsOf(drawing) },
    ]);
    return new ComparedRuns(before, after, (a, b) => new LineTracker(a, b));
  };

  it('finds the own line whose library call became cheaper', () => {
    const runs = compare(`900 main#1:2 > parse#1:2${ZOD}`, `100 main#1:2 > parse#1:2${ZOD}`);
    const { rows } = runs.view('table', { filter: 'category = own' }, { table: 'lines' });
    expect(rows).toMatchObject([
      { headPlace: { line: 2 }, base: 900, head: 100, verdict: 'faster' },
    ]);
  });

  it('does not take a line that one side does not know for a gain', () => {
    const runs = compare(`900 main#1:2 > parse#1:2${ZOD}`, `900 main#1 > parse#1:2${ZOD}`);
    const { rows, summary } = runs.view('table', {}, { table: 'lines', changedOnly: true });
    expect(rows).toEqual([]);
    expect(summary.notes.join()).toContain('Some lines are left out');
  });
});
