import { join } from 'node:path';
import { Profile as Pprof, StringTable } from 'pprof-format';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { FunctionKind } from '../../../src/model/profile';
import { ROOT } from '../../support/cli';
import { describeStack, leafLine, leafName, read, sums } from './support';

const datadog = (mode: string) =>
  readProfile([join(ROOT, 'test', 'fixtures', 'datadog-pprof', `${mode}.pb.gz`)]);

/** Each call is `name:line`, with `|` between those of one location. Innermost first. */
function pprofOf(types: string[], samples: [string[], ...number[]][], mapping = [{ id: 1 }]) {
  const strings = new StringTable();
  const locations = [...new Set(samples.flatMap(([stack]) => stack))];
  const callsAt = (location: string) =>
    location.split('|').flatMap((call) => (call ? [/^(.*):(\d+)$/.exec(call)!] : []));
  const names = [...new Set(locations.flatMap(callsAt).map(([, name]) => name))];
  return new Pprof({
    stringTable: strings,
    mapping,
    sampleType: types.map((type) => {
      const [name, unit] = type.split('/').map((text) => strings.dedup(text));
      return { type: name, unit };
    }),
    function: names.map((name, row) => ({
      id: row + 1,
      name: strings.dedup(name),
      filename: strings.dedup('/app/x.js'),
    })),
    location: locations.map((location, row) => ({
      id: row + 1,
      line: callsAt(location).map(([, name, line]) => ({
        functionId: names.indexOf(name) + 1,
        line: Number(line),
      })),
    })),
    sample: samples.map(([stack, ...value]) => ({
      locationId: stack.map((location) => locations.indexOf(location) + 1),
      value,
    })),
  }).encode();
}

describe('@datadog/pprof', () => {
  // The counts are those that `go tool pprof -top -lines` gives.
  test('with line numbers, every frame has its line', async () => {
    const profile = await datadog('lines');
    expect(sums(profile, leafLine)).toMatchObject({ 'work:5': 93, 'work:6': 277, 'outer:14': 231 });
    expect(Object.keys(sums(profile)).join()).toContain('outer:10 > work:6');
    expect(profile.measurements[0].knows).toMatchObject({ positions: 'every-frame', time: false });
    expect(profile.measurements[0].metrics).toMatchObject([{ name: 'time', unit: 'ms' }]);
    expect(profile.warnings).toEqual([]);
  });

  test("without them, a function's first line is not taken for a sampled one", async () => {
    const profile = await datadog('functions');
    const { name, line, column, kind } = profile.functions;
    expect(sums(profile, leafName)).toMatchObject({ work: 369, outer: 160 });
    expect(profile.frames.line.every((frameLine) => frameLine === 0)).toBe(true);
    expect(line[name.indexOf('work')]).toBe(3);
    expect([name[line.indexOf(11)], column[line.indexOf(11)]]).toEqual(['', 15]);
    expect(kind[name.indexOf('(garbage collector)')]).toBe(FunctionKind.GarbageCollector);
    expect(name).not.toContain('Node.js');
    expect(profile.warnings.join()).toContain('lineNumbers: true');
  });

  test.each([
    ['an anonymous leaf without a column', 'every-frame', [['(anonymous:L#4)', 4]]],
    [
      'a function with several lines',
      'every-frame',
      [
        ['f', 4],
        ['f', 5],
      ],
    ],
    [
      'namesakes beside a function start',
      'function',
      [
        ['f', 4],
        ['f', 9],
        ['(anonymous:L#2:C#9)', 2],
      ],
    ],
    ['nothing to go by', 'function', [['f', 4]]],
  ])('%s means %s', async (_, positions, leaves) => {
    const samples = leaves.map(([name, line]): [string[], number] => [
      [`${name}:${line}`, 'main:2'],
      1,
    ]);
    expect(
      (await read(pprofOf(['sample/count'], samples, []))).measurements[0].knows.positions,
    ).toBe(positions);
  });
});

test('inlined calls are frames, and an address without a symbol is unnamed', async () => {
  const types = ['samples/count', 'cpu/nanoseconds'];
  const profile = await read(pprofOf(types, [[['inner:3|outer:7', '', 'main:1'], 2, 5e6]]));
  expect(sums(profile)).toEqual({ 'main:1 >  > outer:7 > inner:3': 2 });
  expect(sums(profile, describeStack, 0)).toEqual({ 'main:1 >  > outer:7 > inner:3': 5 });
});

test('a heap profile has metrics of its own, and no sample counts', async () => {
  const profile = await read(pprofOf(['objects/count', 'space/bytes'], [[['f:1'], 3, 4096]]));
  expect(profile.measurements[0].metrics).toMatchObject([
    { name: 'objects', unit: 'count' },
    { name: 'space', unit: 'bytes' },
  ]);
  expect(sums(profile, leafName, 1)).toEqual({ f: 4096 });
  expect(profile.measurements[0].knows.sampleCounts).toBe(false);
});

test('a difference and a cut-off file are refused', async () => {
  const withValue = (value: number) => pprofOf(['cpu/nanoseconds'], [[['f:1'], value]]);
  await expect(read(withValue(-5))).rejects.toThrow(/difference/);
  await expect(read(withValue(5).subarray(0, -4))).rejects.toThrow(/incomplete pprof/);
});
