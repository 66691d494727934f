import { describe, expect, it } from 'vitest';
import { simulate } from '../../../scripts/bench/compare-simulation';
import { compareRuns, runOf } from '../../../src/engine/engine';
import { sampledMetric } from '../../../src/model/measurements';
import { TIME_METRIC, type Metric, type RunInfo } from '../../../src/model/profile';
import { verdictWord } from '../../../src/presentation/verdict-text';
import { drawnProfile } from '../../support/drawn-profile';

interface Drawn {
  drawing: string;
  run?: Partial<RunInfo>;
  warnings?: string[];
  metric?: Metric;
}

function open(drawn: Drawn | string) {
  const {
    drawing,
    run,
    warnings = [],
    metric,
  } = typeof drawn === 'string' ? { drawing: drawn } : drawn;
  const profile = drawnProfile(drawing, { run: { collector: 'precise', ...run } });
  if (metric) {
    profile.measurements[0].metrics = [metric];
  }
  return runOf({ ...profile, warnings }, { workspaceFolders: [] });
}

async function compare(base: (Drawn | string)[], head: (Drawn | string)[], options = {}) {
  const runs = await Promise.all([base, head].map((side) => Promise.all(side.map(open))));
  const comparison = await compareRuns(runs[0], runs[1]);
  const { summary, rows } = comparison.view('table', options, { table: 'functions' });
  const words = Object.fromEntries(rows.map((row) => [row.name, verdictWord(row, summary)]));
  return { comparison, summary, rows, words };
}

/** A run for each pace of the machine. */
const paced = (paces: number[], times: Record<string, number>) =>
  paces.map((pace) =>
    Object.entries(times)
      .map(([name, ms], index) => `${Math.round(pace * ms)} ${name}#${10 * index + 2}`)
      .join('\n'),
  );
const inTurns = (drawings: string[], run: Partial<RunInfo> = {}) =>
  drawings.map((drawing, round) => ({ drawing, run: { ...run, turn: `round ${round}` } }));

const STEADY = [1, 1.004, 0.997, 1.002, 0.998];

describe('a machine that drifts', () => {
  it('does not drown a function that lost all its time', async () => {
    const { summary, words } = await compare(
      paced([0.5, 0.8, 1.7], { mended: 527, a: 3000, b: 2500 }),
      paced([1.6, 0.6, 1], { a: 3000, b: 2500 }),
    );
    expect(words).toEqual({ mended: 'gone', a: 'inconclusive', b: 'inconclusive' });
    expect(summary.whole).toMatchObject({ verdict: 'same', conclusive: false });
    expect(summary.headline).toBe('Inconclusive overall, but 1 function changed.');
  });

  it('does not blame the functions that a large gain left alone', async () => {
    const { words } = await compare(
      paced([1, 1.3, 0.8, 1.1, 0.9], { a: 3000, b: 2000, untouched: 1000 }),
      paced([1.2, 0.9, 1.1, 1.3, 1], { a: 2000, b: 1333, untouched: 1000 }),
    );
    expect(words.untouched).toBe('inconclusive');
  });

  it('does not call a program that slowed down all over the same', async () => {
    const { words } = await compare(
      paced([1, 1.3, 0.8, 1.1, 0.9], { a: 3000, b: 2000 }),
      paced([0.9, 1.2, 0.7, 1, 0.8], { a: 3300, b: 2200 }),
    );
    expect(words).toEqual({ a: 'inconclusive', b: 'inconclusive' });
  });

  it('cancels out between runs that were recorded in turns', async () => {
    const [base, head] = [1000, 1100].map((ms) => paced([1, 1.2, 1.5, 1.9, 2.4], { a: ms }));
    expect((await compare(base, head)).summary.whole.conclusive).toBe(false);
    const { summary } = await compare(inTurns(base), inTurns(head));
    expect(summary.headline).toBe('Slower overall: 10% more elapsed time.');
    expect(summary.isSettled).toBe(true);

    const [mixedBase, mixedHead] = [inTurns(base), inTurns(head)];
    mixedBase[4].run.turn = mixedHead[4].run.turn = 'another series';
    expect((await compare(mixedBase, mixedHead)).summary.inTurns).toBe(false);
  });
});

describe('the same, or cannot tell', () => {
  it('is the same only if the whole interval is within the threshold', async () => {
    const { summary } = await compare(paced(STEADY, { a: 2000 }), paced(STEADY, { a: 2010 }));
    expect(summary.whole).toMatchObject({ verdict: 'same', conclusive: true, moreRuns: null });
    expect(summary.headline).toBe('No change overall: the same, within 5%.');
    expect(summary.advice).toBeNull();
  });

  it('foresees a number of runs that does settle it', async () => {
    const noisy = (count: number) =>
      paced(
        Array.from({ length: count }, (_, run) => [0.94, 1, 1.06][run % 3]),
        { a: 500 },
      );
    const { summary } = await compare(noisy(3), noisy(3));
    expect(summary.headline).toBe('Inconclusive: these runs cannot tell.');
    expect(summary.advice).toBe(`About ${summary.moreRuns} more runs a side would settle it.`);
    const more = noisy(3 + summary.moreRuns!);
    expect((await compare(more, more)).summary.isSettled).toBe(true);
    expect((await compare(noisy(6), noisy(6))).summary.isSettled).toBe(false);
  });

  it('asks only for the runs that would show which function explains a gain', async () => {
    const { summary } = await compare(
      inTurns(['300 a#2\n52 b#12\n8 c#22', '290 a#2\n68 b#12\n2 c#22']),
      inTurns(['25 a#2\n55 b#12\n4 c#22', '35 a#2\n48 b#12\n1 c#22']),
    );
    expect(summary.advice).toBe('About 3 more runs a side would settle which function changed.');
  });

  it('never says "No change" above a flagged row', async () => {
    const { summary, comparison } = await compare(
      paced(STEADY, { a: 2000, b: 1000 }),
      paced(STEADY, { a: 1500, b: 1500 }),
    );
    expect(summary.headline).toBe('Within 5% overall, but 2 functions changed.');
    expect(comparison.view('flame', {}, {}).summary.headline).toContain('2 call paths changed');
  });

  it('doubts a large change between single runs of which one was starved', async () => {
    const run = (ms: number, intervalMicroseconds: number) => [
      { drawing: `${ms} a`, run: { intervalMicroseconds } },
    ];
    expect((await compare(run(1450, 1000), run(840, 1000))).words.a).toBe('faster');
    expect((await compare(run(1450, 440), run(840, 700))).words.a).toBe('faster?');
  });

  it('doubts a small change between single runs, and keeps its verdict', async () => {
    const { summary, rows, words } = await compare(['20000 a'], ['22000 a']);
    expect(rows).toMatchObject([{ verdict: 'slower', conclusive: false }]);
    expect(words.a).toBe('slower?');
    expect(summary.headline).toBe('Inconclusive overall, but 1 function may have changed.');
    expect((await compare(['20000 a'], ['20000 a'])).summary.whole.conclusive).toBe(false);
  });
});

it('gives elapsed and CPU time their own verdicts', async () => {
  const side = (idle: number, cpuMs: number) =>
    STEADY.map((pace, round) => ({
      drawing: `1000 a\n${Math.round(pace * idle)} (idle)`,
      run: { cpuMs: pace * cpuMs, turn: `round ${round}` },
    }));
  const { summary } = await compare(side(1000, 1000), side(1000, 1500));
  expect(summary.wholes).toMatchObject([
    { kind: 'elapsed', verdict: 'same', conclusive: true },
    { kind: 'cpu', verdict: 'slower', conclusive: true },
  ]);
  expect(summary.headline).toBe('Within 5% overall, but it takes 50% more CPU time.');
  const waiting = await compare(side(1000, 1000), side(2000, 1000));
  expect(waiting.summary.headline).toBe('Slower overall: 50% more elapsed time.');
});

it("compares only a test's own time", async () => {
  const test = (startUp: number) => ({
    drawing: `${startUp} runner#2\n500 test#12`,
    run: { testTime: { fromMs: startUp, toMs: startUp + 500 } },
  });
  const { summary, rows } = await compare([test(300)], [test(900)]);
  expect(rows).toMatchObject([{ name: 'test', base: 500, head: 500 }]);
  expect(summary.wholes.map(({ difference }) => difference)).toEqual([0, 0]);
});

describe('an incomplete run', () => {
  it.each<[Partial<RunInfo>, string]>([
    [{ cutShort: 'stopped', exitCode: 0 }, 'was stopped before its end'],
    [{ exitCode: 130 }, 'was stopped before its end'],
    [{ exitCode: 1 }, 'failed with exit code 1'],
    [{ cutShort: 'damaged' }, 'is cut off or lacks a part'],
    [{ command: ['node'] }, 'was recovered, and may stop short'],
  ])('gets no verdict: %j', async (run, fault) => {
    const { summary, rows } = await compare(['3000 a'], [{ drawing: '900 a', run }]);
    expect(summary.withheld).toEqual([`The current run ${fault}.`]);
    expect(summary.headline).toMatch(/^No verdict/);
    for (const change of [...summary.wholes, ...rows]) {
      expect(change).toMatchObject({ verdict: 'same', conclusive: false });
    }
  });

  it.each([TIME_METRIC, sampledMetric('cpu-clock', 'ms')])(
    'is one without a sample of $name',
    async (metric) => {
      const { summary } = await compare(
        [{ drawing: '900 a', metric }],
        [{ drawing: '0 a', metric }],
      );
      expect(summary.withheld).toEqual(['The current run has no samples.']);
    },
  );

  it('is not one that ended before its first sample, unless all did', async () => {
    const empty = (cpuMs: number) => ({ drawing: '0 a', run: { cpuMs } });
    const { summary } = await compare(paced(STEADY, { a: 900 }), ['4 a', empty(3), '5 a']);
    expect(summary.headline).toMatch(/^Faster/);
    expect(summary.warnings.join()).toMatch(/1 of the \d runs ended before the first sample/);

    expect((await compare(['900 a'], [empty(3)])).summary.headline).toMatch(/^Faster/);
    expect((await compare(['900 a'], [empty(800)])).summary.withheld).toHaveLength(1);
    expect((await compare([empty(3)], [empty(3)])).summary.withheld).toHaveLength(2);
  });

  it('is named among several, and can be compared on request', async () => {
    const base = ['3000 a', { drawing: '3010 a', run: { exitCode: 2 } }, '2990 a'];
    const head = paced(STEADY, { a: 900 });
    expect((await compare(base, head)).summary.withheld).toEqual([
      'The baseline run 2 of 3 failed with exit code 2.',
    ]);
    const { summary } = await compare(base, head, { allowIncomplete: true });
    expect(summary.whole.verdict).toBe('faster');
    expect(summary.warnings.join()).toContain('only if both did the same work');
  });

  it('is no linter that fails alike on both sides, unless one failed at its start', async () => {
    const failed = (drawing: string) => [{ drawing, run: { exitCode: 1 } }];
    const { summary } = await compare(failed('3000 a'), failed('900 a'));
    expect(summary.whole.verdict).toBe('faster');
    expect(summary.warnings.join()).toContain('All runs exited with 1');
    expect((await compare(failed('3000 a'), failed('30 a'))).summary.withheld).toHaveLength(2);
  });

  it('is no server that was stopped on both sides after its work', async () => {
    const stopped = (drawing: string) => [{ drawing, run: { cutShort: 'stopped' as const } }];
    const served = await compare(stopped('3000 a\n500 (idle)'), stopped('900 a\n4000 (idle)'));
    expect(served.summary.wholes).toMatchObject([{ kind: 'sampled', verdict: 'faster' }]);
    expect(served.summary.warnings.join()).toContain('Both sides were stopped');
    const interrupted = await compare(stopped('3000 a'), stopped('900 a'));
    expect(interrupted.summary.withheld).toHaveLength(2);
  });
});

it("shows each side's own warnings", async () => {
  const { summary } = await compare(
    [{ drawing: '10 a', warnings: ['Shared.', 'Old.'] }],
    [1, 2].map((seconds) => ({ drawing: '10 a', warnings: ['Shared.', `Paused ${seconds} s.`] })),
  );
  expect(summary.warnings).toEqual(['Shared.', 'Baseline: Old.', 'Current: Paused 2 s.']);
});

describe('another metric', () => {
  it('reads as more or less, and has no times beside it', async () => {
    const metric: Metric = { name: 'retained', unit: 'bytes', addsUp: 'sampled', reads: 'memory' };
    const { summary, words } = await compare(
      [{ drawing: '1000 a', metric }],
      [{ drawing: '2000 a', metric }],
    );
    expect(words).toEqual({ a: 'more' });
    expect(summary.headline).toBe('More memory overall: 100% more retained.');
    expect(summary.wholes).toHaveLength(1);
  });

  it('goes by elapsed time if its values overlap', async () => {
    const metric: Metric = { name: 'waits', unit: 'ms', addsUp: 'overlapping', reads: 'duration' };
    const { summary } = await compare(
      [{ drawing: '1000 a', metric }],
      [{ drawing: '500 a\n[b]\n500 a\n[c]\n500 a', metric }],
    );
    expect(summary.headline).toBe('Faster overall: 50% less elapsed time.');
    expect(summary.wholes[1]).toMatchObject({ name: 'summed wait time', verdict: 'slower' });
  });

  it('has no sampling error if each value was timed', async () => {
    const metric: Metric = { name: 'wait', unit: 'ms', addsUp: 'overlapping', reads: 'duration' };
    const { words } = await compare([{ drawing: '1 a', metric }], [{ drawing: '3 a', metric }]);
    expect(words).toEqual({ a: 'slower' });
  });
});

describe('the stopping rule, on a simulated machine whose load comes and goes', () => {
  it('hardly ever flags unchanged code', () => {
    expect(simulate('loaded', 'no edit', 40).flagged).toBeLessThanOrEqual(0.05);
  });

  it('finds a function that is 20% slower, and nothing else', () => {
    const { found, wrong } = simulate('loaded', 'one function 20% slower', 40);
    expect(found).toBeGreaterThanOrEqual(0.9);
    expect(wrong).toBeLessThanOrEqual(0.05);
  });
});
