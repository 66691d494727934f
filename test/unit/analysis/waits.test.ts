import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { readProfile } from '../../../src/formats/read-profile';
import { findFault } from '../../../src/formats/run-file/find-fault';
import { writeRun } from '../../../src/formats/run-file/write-run';
import type { EventLoop } from '../../../src/model/event-loop';
import { knowledge } from '../../../src/model/measurements';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { WaitList, WAITS_METRIC } from '../../../src/model/waits';
import { WaitSampler, type Draw } from '../../../src/record/probes/waits/wait-sampler';
import { scratchFolder } from '../../support/cli';
import { drawnProfile } from '../../support/drawn-profile';

type Wait = {
  line: number;
  from: number;
  to: number;
  call: number;
  isOpen?: boolean;
  innerCall?: number;
};

function profileOf(text: string, ...threads: Wait[][]) {
  const builder = new ProfileBuilder('recorded');
  const metric = builder.addMetric(WAITS_METRIC);
  const script = builder.addScript({ url: '/app/x.js', text });
  const func = builder.functions.add({ name: 'f', script, line: 1, column: 2 });
  for (const waits of threads) {
    const knows = knowledge({ positions: 'every-frame', stacks: false });
    const samples = builder.addTrack(builder.addThread({ name: 'main' }, knows).index, knows);
    const columns = (samples.waits = new WaitList());
    for (const { line, from, to, call, isOpen, innerCall = -1 } of waits) {
      const row = samples.add(builder.stacks.add(builder.frames.add(func, { line })), from);
      samples.valuesOf(metric).set(row, to - from);
      samples.endTime = Math.max(samples.endTime ?? 0, to);
      columns.duration.set(row, to - from);
      columns.call.set(row, call);
      columns.innerCall.set(row, innerCall);
      columns.isOpen.set(row, Number(isOpen ?? false));
    }
  }
  return builder.build();
}

const rowsOf = (...args: Parameters<typeof profileOf>) =>
  new ProfileViews(profileOf(...args)).view('waits', {}, {}).rows;

/** One call's waits of 10 ms at line 2, the last of which has not ended. */
const unfinished = Array.from({ length: 20 }, (_, n) => ({
  ...{ line: 2, call: 0, from: 10 * n, to: 10 * n + 10 },
  isOpen: n === 19,
}));
const otherWork = { line: 4, call: 1, from: 50, to: 55 };

describe('waits', () => {
  it('counts overlapping waits once in the open time, across threads too', () => {
    const wait = (from: number, to: number, call: number) => ({ line: 1, from, to, call });
    const [row] = rowsOf(
      '',
      [wait(20, 30, 1), wait(0, 50, 0), wait(90, 100, 2)],
      [wait(40, 60, 0)],
    );
    expect(row).toMatchObject({ waitMs: 90, count: 4, maxMs: 50, openMs: 70, inARow: null });
  });

  it.each([
    ['while (true) {', true],
    ['for (;;) {', true],
    ['while (running) {', true],
    ['for (const id of ids) {', false],
    ['for (let i = 0; i < 900; i++) {', false],
  ])('takes an unfinished `%s` for endless: %s', (loop, isStanding) => {
    const rows = rowsOf(`${loop}\n  await next();\n}\nawait other();`, [...unfinished, otherWork]);
    expect(rows.map(({ line }) => line)).toEqual(isStanding ? [4, 2] : [2, 4]);
    const row = rows.find(({ line }) => line === 2);
    expect(row).toMatchObject({ isStanding, waitMs: 200, stillWaiting: 1, stillWaitingMs: 10 });
    expect(row?.inARow).toEqual({ count: 20, eachMs: 10, calls: 1, isNotable: !isStanding });
  });

  it('leaves a loop its cost if nothing else went on', () => {
    const [row] = rowsOf('while (page) {\n  await next();\n}', unfinished);
    expect(row).toMatchObject({ isStanding: false, costMs: 200 });
  });

  it("does not take a loop's own further steps for other work", () => {
    const step = { line: 3, call: 0, from: 50, to: 55, innerCall: 1 };
    const rows = rowsOf('while (page) {\n  await next();\n  await save();\n}', [
      ...unfinished,
      step,
      otherWork,
    ]);
    expect(rows[0]).toMatchObject({ line: 2, isStanding: false, costMs: 200 });
  });

  it('says that open waits on several lines may be one', () => {
    const waits = [1, 2].map((line) => ({ line, call: line - 1, from: 0, to: 9, isOpen: true }));
    const { basis } = new ProfileViews(profileOf('', waits)).view('waits', {}, {});
    expect(basis.notes).toEqual([expect.stringContaining('may be waiting for another')]);
  });

  it('spreads a wait over the timeline', () => {
    const waits = [
      { line: 1, from: 0, to: 100, call: 0 },
      { line: 1, from: 30, to: 60, call: 1 },
    ];
    const views = new ProfileViews(profileOf('', waits));
    const { series } = views.view('timeline', {}, { buckets: 4, by: 'category' });
    expect(series).toEqual([{ name: 'own', values: [25, 45, 35, 25] }]);
  });

  it('keeps them in a run file, and refuses one whose calls are out of range', async () => {
    const profile = profileOf('', [...unfinished, otherWork]);
    const path = join(scratchFolder(), 'run.heatline');
    await writeRun(profile, path);
    const read = await readProfile([path]);
    expect(read.measurements).toEqual(profile.measurements);
    read.measurements[0].tracks[0].samples.waits!.call[0] = 999;
    expect(findFault(read)).toBe('samples');
  });
});

const seededSampler = (seed: number) =>
  new WaitSampler(() => (seed = (seed * 48271) % 2147483647) / 2147483647);

it('weighs sampled waits to their number, and never multiplies a lone long one', () => {
  const sampler = seededSampler(1);
  let sum = 0;
  let followed = 0;
  for (let link = 0; link < 400_000; link++) {
    const weight = sampler.weigh(sampler.drawFor(undefined, link / 400), 0.01);
    sum += weight;
    followed += Number(weight > 0);
  }
  expect(followed).toBeLessThan(100_000);
  expect(sum / 400_000).toBeCloseTo(1, 2);
  expect(sampler.weigh({ isFollowed: true, oneIn: 50, linksLeft: 1 }, 500)).toBe(1);
  sampler.weigh({ isFollowed: false, oneIn: 50, linksLeft: 1 }, 700);
  expect(sampler.longestMissed).toBe(700);
});

it('counts a hasty loop within a tenth, although the waits that it follows take longer', () => {
  for (let seed = 1; seed <= 30; seed++) {
    const sampler = seededSampler(seed);
    let draw: Draw | undefined;
    let sum = 0;
    for (let link = 0; link < 200_000; link++) {
      draw = sampler.drawFor(draw, link / 2000);
      sum += sampler.weigh(draw, draw?.isFollowed ? 0.008 : 0.002);
    }
    expect(sum, `seed ${seed}`).toBeGreaterThan(180_000);
  }
});

describe('a blocked event loop', () => {
  const drawing = `
    100 (idle)
     60 main:1 > parse#5:6
     20 main:2
    100 (idle)
    200 main:3`;
  const blocksOf = (eventLoop?: EventLoop, selection = {}) => {
    const profile = drawnProfile(drawing, { knows: { positions: 'leaf' } });
    profile.threads[0].eventLoop = eventLoop;
    return new ProfileViews(profile).view('blocks', selection, {});
  };

  it('lists only the turns that were long, with the lines that held them', () => {
    const { rows, basis } = blocksOf({ longTurns: [{ start: 0, end: 180 }], lastTurn: 470 });
    expect(rows).toMatchObject([{ fromMs: 100, toMs: 180, isEstimate: false }]);
    expect(rows[0].heldBy.map(({ line, ms }) => [line, ms])).toEqual([
      [6, 60],
      [2, 20],
    ]);
    expect(basis.notes).toEqual([]);
  });

  it('says that samples alone give an estimate, and keeps a stretch whole in a range', () => {
    const { rows, basis } = blocksOf();
    expect(rows.map(({ durationMs, isEstimate }) => [durationMs, isEstimate])).toEqual([
      [200, true],
      [80, true],
    ]);
    expect(basis.notes.join()).toContain('may be many callbacks');
    expect(blocksOf(undefined, { fromMs: 120, toMs: 130 }).rows).toMatchObject([
      { durationMs: 80 },
    ]);
  });
});

it.each([
  ['900 (idle)\n100 main:1', ['idle for 90%']],
  ['400 (idle)\n600 main:1', []],
  ['1000 main:1\n[worker]\n1000 (idle)\n[other]\n1000 (idle)', []],
])('offers to measure waits only if the program was mostly idle: %j', (drawing, reasons) => {
  const { offers } = new ProfileViews(drawnProfile(drawing)).view('summary', {}, {});
  expect(offers).toEqual(
    reasons.map((reason) => ({ measure: 'waits', sentence: expect.stringContaining(reason) })),
  );
});

it.each([
  ['await db.select();', 50, ['Packages took 95%']],
  ['db.select();', 50, []],
  ['await db.select();', 500, []],
])('offers them where packages work apart from the line %j with %i ms', (line, ms, reasons) => {
  const files = { '/app/x.js': `async function main() {\n  ${line}\n}` };
  const drawing = `${ms} main#1:2\n950 run#1:2@/app/node_modules/db/index.js`;
  const { offers } = new ProfileViews(drawnProfile(drawing, { files })).view('summary', {}, {});
  expect(offers.map(({ sentence }) => sentence)).toEqual(
    reasons.map((reason) => expect.stringContaining(reason)),
  );
});
