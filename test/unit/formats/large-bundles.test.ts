import { encodedMappings, presortedDecodedMap } from '@jridgewell/trace-mapping';
import type { SourceMapSegment } from '@jridgewell/trace-mapping';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IndexedMappings } from '../../../src/sources/maps/indexed-mappings';
import { report } from '../../support/cli';
import { callFrame, changedProfile, fileOf, newPath } from './support';

const encode = (mappings: SourceMapSegment[][]) =>
  encodedMappings(presortedDecodedMap({ version: 3, names: [], sources: [], mappings }));

test('indexed mappings give the segments that were encoded', () => {
  const field = fc.nat(100_000);
  const segment = fc.oneof(
    fc.tuple(fc.nat(3000)),
    fc.tuple(fc.nat(3000), field, field, field),
    fc.tuple(fc.nat(3000), field, field, field, field),
  );
  const line = fc
    .array(segment, { maxLength: 900, size: 'max' })
    .map((segments) => segments.sort((a, b) => a[0] - b[0]));
  const lines = fc.array(fc.oneof(line, fc.constant([])), { minLength: 1, maxLength: 5 });
  const holds = (mappings: SourceMapSegment[][], from: number, width: number) => {
    const indexed = IndexedMappings.of(encode(mappings))!;
    const wanted = (segments: SourceMapSegment[]) => [
      segments.findLast(([column]) => column < from),
      segments.filter(([column]) => column >= from && column <= from + width),
    ];
    mappings.forEach((segments, row) => {
      expect(wanted(indexed.segmentsIn(row, from, from + width))).toEqual(wanted(segments));
    });
    expect([...indexed.sample()]).toEqual(mappings.flat().filter((_, index) => index % 16 === 0));
  };
  fc.assert(fc.property(lines, fc.nat(3100), fc.nat(50), holds), { seed: 1 });
});

test('mappings that are out of order are not indexed', () => {
  expect(IndexedMappings.of(encode([[[9], [4]]]))).toBeUndefined();
});

test('a script with megabytes in one scope is shown by function, and says why', async () => {
  const bundle = fileOf(`function a(){}function b(){}${'x=1;'.repeat(800_000)}`, newPath('big.js'));
  const profile = changedProfile(({ nodes }) => {
    nodes[1].callFrame = { ...callFrame('a', 0, bundle), columnNumber: 10 };
    nodes[2].callFrame = { ...callFrame('b', 0, bundle), columnNumber: 24 };
    nodes.forEach(({ positionTicks }) => positionTicks?.forEach((tick) => (tick.line = 1)));
  });
  const { rows, warnings } = await report(fileOf(profile), 'functions');
  expect(rows).toMatchObject([
    { name: 'b', selfSamples: 60 },
    { name: 'a', selfSamples: 30 },
  ]);
  expect(warnings.join()).toContain('big.js is too large to parse');
});
