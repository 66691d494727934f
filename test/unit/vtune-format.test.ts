import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { parseReport } from '../../src/formats/vtune/parse-report';
import { InputError } from '../../src/model/input-error';
import { NONE, type Profile } from '../../src/model/profile';
import { scratchFolder } from '../support/cli';
import { CORPUS, lacks } from '../support/tools';
import { tracksOf } from '../support/tracks';

const REPORTS = join(CORPUS, 'vtune');
const folder = scratchFolder();

function open(...lines: string[]) {
  const path = join(folder, 'report');
  writeFileSync(path, lines.join('\n'));
  return readProfile([path]);
}

function sums(profile: Profile, metric: string, keyOf: (stack: number) => string) {
  const { samples } = tracksOf(profile)[0];
  const values =
    samples.values[profile.measurements[0].metrics.findIndex(({ name }) => name === metric)]!;
  const result: Record<string, number> = {};
  samples.stack.forEach((stack, row) => {
    result[keyOf(stack)] = (result[keyOf(stack)] ?? 0) + values[row];
  });
  return result;
}

function byLine(profile: Profile, metric = 'time') {
  return sums(profile, metric, (stack) => {
    const frame = profile.stacks.frame[stack];
    const script = profile.scripts[profile.functions.script[profile.frames.function[frame]]];
    return script ? `${script.url}:${profile.frames.line[frame]}` : 'unknown';
  });
}

function byStack(profile: Profile) {
  return sums(profile, 'time', (leaf) => {
    const names = [];
    for (let stack = leaf; stack !== NONE; stack = profile.stacks.parent[stack]) {
      names.unshift(profile.functions.name[profile.frames.function[profile.stacks.frame[stack]]]);
    }
    return names.join(' > ');
  });
}

describe('a report by source line', () => {
  const CSV = [
    'Source File,Source Line,CPU Time,CPU Time:Spin Time',
    'a.js,1053,1.25,9',
    '[Unknown source file],[Unknown],2,9',
    'b c.js,7,0.5,9',
    'a.js,1053,0.608,9',
  ];
  const each = (change: (line: string) => string) => CSV.map(change);
  const FORMS = {
    CSV,
    TSV: each((line) => line.replaceAll(',', '\t')),
    'semicolons and decimal commas': each((line) =>
      line.replaceAll(',', ';').replace(/(\d)\./, '$1,'),
    ),
    'quoted cells': each((line) => `"${line.replaceAll(',', '","')}"`),
    'CRLF and a byte order mark': ['\uFEFF' + CSV.join('\r\n')],
    'messages above and empty rows within': ['war:Filter is ON.', '', ...CSV, ',,,', ''],
    'a header in capitals': [CSV[0].toUpperCase(), ...CSV.slice(1)],
    'a sum below': [...CSV, 'Total,,4.358,36'],
    'a second Source File column': each((line) => line + (line === CSV[0] ? ',Source File' : ',x')),
    text: [
      'Source File            Source Line  CPU Time',
      '---------------------  -----------  --------',
      'a.js                   1,053          1.250s',
      '[Unknown source file]  [Unknown]          2s',
      'b c.js                 7               500ms',
      'a.js                   1,053          0.608s',
    ],
  };

  it.each(Object.entries(FORMS))('is read from %s', async (_, lines) => {
    const profile = await open(...lines);
    expect(byLine(profile)).toEqual({ 'a.js:1053': 1858, 'b c.js:7': 500, unknown: 2000 });
    expect(profile.warnings).toEqual([]);
  });

  it('knows neither stacks, times nor sample counts', async () => {
    const [{ knows }] = (await open(...CSV)).measurements;
    expect(knows).toMatchObject({ stacks: false, time: false, sampleCounts: false });
  });

  it('makes a metric of each event, scaled as its header says, and none of a ratio', async () => {
    const profile = await open(
      'Source File\tSource Line\tHardware Event Count:A.B\tHardware Event Count:C.D (K)\tCPI Rate',
      'a.js\t3\t4,186,379\t1.500\t0.7',
    );
    expect(profile.measurements[0].metrics).toMatchObject([
      { name: 'A.B', unit: 'count' },
      { name: 'C.D', unit: 'count' },
    ]);
    expect(byLine(profile, 'A.B')).toEqual({ 'a.js:3': 4186379 });
    expect(byLine(profile, 'C.D')).toEqual({ 'a.js:3': 1500 });
  });

  it('takes the whole path from the name of a JavaScript function', async () => {
    const profile = await open(
      'Function,Source File,Source Line,CPU Time',
      'get size /my app/index.js:2:9,index.js,3,1',
      'JS:*run C:\\lib\\index.js:5:1,index.js,6,2',
      '(anonymous) file:///a.mjs:1:1,a.mjs,4,3',
    );
    expect(profile.functions.name).toEqual(['get size', 'run', '']);
    expect(byLine(profile)).toEqual({
      '/my app/index.js:3': 1000,
      'C:\\lib\\index.js:6': 2000,
      'file:///a.mjs:4': 3000,
    });
  });

  it.each([
    ['a.js,4,fast,9', 'line 6 has "fast" under CPU Time'],
    ['a.js,4.5,1,9', 'line 6 has "4.5" under Source Line'],
    ['a.js,4,-1,9', 'line 6 has "-1" under CPU Time'],
    ['a.js,4', 'line 6 has 2 columns where the header has 4'],
    ['a.js,4,1,5,9', 'line 6 has 5 columns where the header has 4'],
  ])('leaves out the row %s and says so', async (row, fault) => {
    const profile = await open(...CSV, row);
    expect(byLine(profile)).toEqual(byLine(await open(...CSV)));
    expect(profile.warnings).toEqual([expect.stringContaining(fault)]);
  });

  it('gives a report or a clear error for any damage', () => {
    const text = CSV.join('\n');
    const junk = fc.string({ unit: fc.constantFrom(...'",;\t\n -.e9[') });
    const damage = fc.property(fc.nat(text.length), fc.nat(9), junk, (at, cut, inserted) => {
      try {
        const report = parseReport(text.slice(0, at) + inserted + text.slice(at + cut), 'report');
        return report.rows.every(({ values }) => values.every((value) => value >= 0));
      } catch (error) {
        return error instanceof InputError;
      }
    });
    fc.assert(damage, { seed: 1, numRuns: 1000 });
  });
});

describe('a top-down report', () => {
  const TREE = { main: 100, 'main > map<a, b>': 200, 'main > map<a, b> > f': 300, idle: 400 };

  it('takes depth from the spaces before a name, even outside its quotes', async () => {
    const profile = await open(
      'Function Stack,CPU Time:Total,CPU Time:Self',
      'Total,100,0',
      ' main,60,0.1',
      '  "map<a, b>",50,0.2',
      '   f,30,0.3',
      ' idle,40,0.4',
    );
    expect(byStack(profile)).toEqual(TREE);
    expect(profile.measurements[0].knows).toMatchObject({ stacks: true, positions: 'function' });
  });

  it('is read as text too', async () => {
    const profile = await open(
      'Function Stack  CPU Time:Total  CPU Time:Self',
      '--------------  --------------  -------------',
      'Total                   100.0%             0s',
      '  main                   60.0%         0.100s',
      '    map<a, b>            50.0%         0.200s',
      '      f                  30.0%         0.300s',
      '  idle                   40.0%         0.400s',
    );
    expect(byStack(profile)).toEqual(TREE);
  });
});

it.each([
  [['Function Stack,CPU Time:Total', 'Total,100'], /no column of self CPU time/],
  [['Function,Function Stack,CPU Time', 'f,,1'], /callstacks report.*top-down/],
  [['Source Line,Function,CPU Time', '1,f,1'], /no Source File column/],
  [['Source File,Source Line,CPU Time'], /no rows/],
  [['Source File,Source Line,CPU Time', 'a.js,1,50%'], /line 2 has "50%" under CPU Time/],
])('refuses %j with the cause', async (lines, message) => {
  await expect(open(...lines)).rejects.toThrow(message);
});

describe.skipIf(lacks('corpus'))('real reports', () => {
  it('adds up the rows of one line', async () => {
    const profile = await readProfile([join(REPORTS, 'hotspots-by-line.txt')]);
    expect(profile.warnings).toEqual([]);
    expect(byLine(profile)).toMatchObject({
      'yin_pitch_detector.cpp:251': 2730,
      'yin_pitch_detector.cpp:82': 1858,
      'fstream:1053': 10,
    });
  });

  it('reads events under shortened headers', async () => {
    const profile = await readProfile([join(REPORTS, 'hw-events-by-line.tsv')]);
    expect(profile.measurements[0].metrics).toHaveLength(6);
    expect(byLine(profile, 'MEM_LOAD_RETIRED.L1_MISS')['fft.cpp:91']).toBe(4186379);
  });

  it('puts each self time of a tree at its depth', async () => {
    const path = join(REPORTS, 'top-down.csv');
    const expected = [...readFileSync(path, 'utf8').matchAll(/^( +).*,(0\.0\d+),/gm)];
    const stacks = Object.entries(byStack(await readProfile([path])));
    expect(stacks.map(([stack, ms]) => [stack.split(' > ').length, ms])).toEqual(
      expected.map(([, indent, seconds]) => [indent.length, expect.closeTo(1000 * +seconds)]),
    );
  });
});
