import { expect, test } from 'vitest';
import { PromiseLoad } from '../../src/record/probes/time/promise-load';
import { callFrame } from './formats/support';

/** Each chunk has 200 samples, of which the given number are in `(program)`. */
function verdictsOn(hitCounts: number[]) {
  const load = new PromiseLoad();
  return hitCounts.map((hitCount) => {
    const nodes = [{ id: 1, callFrame: callFrame('(program)'), hitCount }];
    load.add({ nodes, samples: Array(200).fill(1), startTime: 0, endTime: 250_000 });
    return load.isHeavy;
  });
}

test('one burst of native work is not taken for promises', () => {
  expect(verdictsOn([2, 90, 1])).toEqual([false, false, false]);
});

test('promises are heavy from their second chunk, for as long as they last', () => {
  expect(verdictsOn([70, 70, 1, 70])).toEqual([false, true, false, true]);
});
