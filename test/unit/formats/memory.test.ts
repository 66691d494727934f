import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toReading, type HeapReading } from '../../../src/formats/recording/memory/heap-reading';
import { addLastingGrowth } from '../../../src/formats/recording/memory/lasting-growth';
import { Split } from '../../../src/formats/recording/memory/split';
import { isPreloadUrl } from '../../../src/formats/recording/preload-files';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { bytesText } from '../../../src/presentation/figure-text';

/** One stack's bytes at readings ten milliseconds apart, as [time, bytes] rows in order of time. */
function growthOf(course: number[]) {
  const readings = course.map((bytes, index): HeapReading => {
    const amount = { bytes, samples: bytes, large: { bytes: 0, samples: 0 } };
    const amounts = new Map(bytes > 0 ? [[0, amount]] : []);
    return { since: 10 * index, time: 10 * index + 10, intervalBytes: 1, amounts };
  });
  const rows: number[][] = [];
  addLastingGrowth(readings, (_, time, { bytes }) => rows.unshift([time, bytes]));
  return rows;
}

test('bytes are dated by when they came to stay', () => {
  expect(growthOf([5, 2, 2, 6, 4])).toEqual([
    [5, 2],
    [35, 2],
  ]);
  expect(growthOf([9, 9, 9])).toEqual([[5, 9]]);
  expect(growthOf([9, 20, 0])).toEqual([]);
});

test('growth adds up to what is alive at the end', () => {
  const property = fc.property(fc.array(fc.nat(50), { minLength: 1 }), (course) => {
    expect(growthOf(course).reduce((sum, [, bytes]) => sum + bytes, 0)).toBe(course.at(-1));
  });
  fc.assert(property, { seed: 1 });
});

test('a split loses no sample, and keeps to its weights however small the rounds', () => {
  const weights = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 1, maxLength: 6 });
  const property = fc.property(weights, fc.array(fc.nat(5)), (weights, rounds) => {
    const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
    const split = new Split<number>();
    weights.forEach((weight, choice) => split.add(choice, weight));
    const dealt = weights.map(() => 0);
    for (const [choice, count] of rounds.flatMap((samples) => split.deal(samples))) {
      dealt[choice] += count;
    }
    expect(sumOf(dealt)).toBe(sumOf(rounds));
    weights.forEach((weight, choice) => {
      expect(Math.abs(dealt[choice] - (sumOf(rounds) * weight) / sumOf(weights))).toBeLessThan(2);
    });
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [8200, '8.20 kB'],
  [999_600, '1.00 MB'],
  [475e6, '475 MB'],
  [11.5e9, '11.5 GB'],
])('%d bytes read as %s', (bytes, text) => {
  expect(bytesText(bytes)).toBe(text);
});

test.each([
  ['parse', 'file:///app.js', 7],
  ['', 'file:///app.js', 0],
  ['', 'node:internal/main/run_main_module', 7],
])('a function %j of %s, which V8 has collected, gets the line %d', (functionName, url, line) => {
  const builder = new ProfileBuilder('recorded');
  const script = builder.addScript({ url });
  builder.functions.add({ name: functionName, script, line: 7, column: 1 });
  const lost = { functionName, scriptId: '9', url: '', lineNumber: -1, columnNumber: -1 };
  const heap = { callFrames: [lost], stacks: [[-1, 0]], amounts: [[0, 8, 1, 0, 0]] };
  const entry = { type: 'heap', thread: 0, since: 0, time: 1, intervalBytes: 8, heap };
  const [stack] = toReading(entry as never, builder, () => script).amounts.keys();
  const func = builder.frames.function.get(builder.stacks.frame.get(stack));
  expect(builder.functions.line.get(func)).toBe(line);
});

test.each([
  ['file:///x/dist/heatline-loop-preload.js', true],
  ['C:\\x\\heatline-preload.js', true],
  ['file:///app/game-loop-preload.js', false],
  ['file:///app/loop-preload.js', false],
  ['file:///app/my-heatline-preload.js', false],
])("%s is Heatline's own: %s", (url, isOwn) => {
  expect(isPreloadUrl(url)).toBe(isOwn);
});
