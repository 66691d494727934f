import { parse } from 'csv-parse/sync';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { generateProfile } from '../../../scripts/bench/generate-profile';
import { writeCsv } from '../../../src/formats/csv/write-csv';
import { exportProfile } from '../../../src/formats/export-profile';
import { readProfile } from '../../../src/formats/read-profile';
import type { Profile } from '../../../src/model/profile';
import { heatline, record, report } from '../../support/cli';
import { GO, lacks } from '../../support/tools';
import { fullProfile } from './full-profile';
import { callFrame, changedProfile, cleanProfile, describeStack, fileOf } from './support';
import { leafLine, leafName, milliseconds, newPath, read, sums, traceEvents } from './support';
import { tracksOf } from '../../support/tracks';

async function exported(profile: Profile, format: 'cpuprofile' | 'pprof') {
  const path = newPath();
  await exportProfile(profile, format, path);
  return path;
}

function generated() {
  const path = newPath();
  generateProfile(path, { nodes: 1000, samples: 12_000, functions: 200 });
  return readProfile([path]);
}

const PROFILES = {
  'a large profile': generated,
  'several threads': () => readProfile([cleanProfile(), traceEvents()].map((file) => fileOf(file))),
  'hit counts': () => read({ ...cleanProfile(), samples: [] }),
  'hit counts without times': () => read({ nodes: cleanProfile().nodes }),
  'a profile with everything': async () => fullProfile(),
};

describe.each(['cpuprofile', 'pprof'] as const)('as %s', (format) => {
  test.each(Object.entries(PROFILES))('%s keeps its counts and times', async (_, make) => {
    const before = await make();
    const after = await readProfile([await exported(before, format)]);
    const path = (profile: Profile, stack: number) =>
      describeStack(profile, stack).replace(/:\d+/g, '');
    expect(sums(after, leafLine)).toEqual(sums(before, leafLine));
    expect(sums(after, path)).toEqual(sums(before, path));
    const times = tracksOf(before)[0].samples.values[0] ? milliseconds(before, leafName) : {};
    const timesAfter = milliseconds(after, leafName);
    for (const [name, time] of Object.entries(times)) {
      expect(timesAfter[name]).toBeCloseTo(time, 3);
    }
  });

  test('a recording whose sources are on disk keeps every line', async () => {
    const source = `const numbers = Array.from({ length: 2e5 }, (_, n) => n);
      function spin(rounds) {
        let x = 1;
        for (let i = 0; i < rounds; i++) x = (x * 31 + i) % 1000003;
        return x;
      }
      for (let i = 0; i < 5e6; i++) numbers[i % 99] = (i * 7) % 13;
      numbers.map((n) => spin(n % 50)).map((n) => Math.sqrt(n) + spin(20));`;
    const command = ['node', fileOf(source, newPath('spin.js'))];
    const [run, path] = [await record(command, ['--collector', 'inspector']), newPath()];
    await heatline(['export', run, '--format', format, '-o', path]);
    const linesOf = async (profile: string) =>
      (await report(profile, 'lines')).rows
        .map(
          ({ file, line, selfSamples }: Record<string, unknown>) =>
            `${file}:${line} ${selfSamples}`,
        )
        .sort();
    const [before, after] = [await linesOf(run), await linesOf(path)];
    expect(before.join()).toContain('spin.js:4');
    expect(after).toEqual(before);
  });

  test('a line that would be doubted in raw ticks comes back', async () => {
    const source = 'function spin(n) {\n  for (let i = 0; i < n; i++);\n}\n';
    const url = pathToFileURL(fileOf(source, newPath('spin.js'))).href;
    const root = { id: 1, callFrame: callFrame('(root)'), children: [2] };
    const spin = { id: 2, callFrame: { ...callFrame('spin', 0, url), columnNumber: 13 } };
    // With `lines`, each sample has a line of its own, as in a trace.
    const times = { startTime: 1, endTime: 3001, timeDeltas: [0, 1000, 1000] };
    const original = fileOf({
      nodes: [root, spin],
      samples: [2, 2, 2],
      lines: [1, 2, 2],
      ...times,
    });
    const path = newPath();
    await heatline(['export', original, '--format', format, '-o', path]);
    expect((await report(path, 'lines')).rows).toMatchObject([
      { line: 2, selfSamples: 2 },
      { line: 1, selfSamples: 1 },
    ]);
  });

  test('the CLI exports the selection', async () => {
    const path = newPath();
    const flags = ['--format', format, '--from', '20', '--to', '50', '-o', path];
    expect((await heatline(['export', fileOf(cleanProfile()), ...flags])).status).toBe(0);
    expect((await report(path, 'lines')).rows).toMatchObject([
      { file: '/app/x.js', line: 11, selfSamples: 20, selfMs: 20 },
      { file: '/app/x.js', line: 3, selfSamples: 10, selfMs: 10 },
    ]);
  });
});

test('pprof keeps threads, metrics and the lines of callers', async () => {
  const before = fullProfile();
  const after = await readProfile([await exported(before, 'pprof')]);
  expect(tracksOf(after)).toMatchObject([
    { name: 'main', process: 'main.js', pid: 41, samples: { length: 2 } },
    { name: 'worker 1' },
  ]);
  expect(after.measurements[0].metrics).toEqual(before.measurements[0].metrics);
  expect(after.measurements[0].knows.positions).toBe('every-frame');
  expect(sums(after, describeStack, 1)).toEqual(sums(before, describeStack, 1));
});

test('sums without samples go to pprof, and are refused as a .cpuprofile', async () => {
  const profile = fullProfile();
  profile.measurements[0].knows.sampleCounts = false;
  expect(
    (await readProfile([await exported(profile, 'pprof')])).measurements[0].knows.sampleCounts,
  ).toBe(false);
  await expect(exported(profile, 'cpuprofile')).rejects.toThrow(/export it as pprof or CSV/);
});

test("Chrome DevTools' model takes the .cpuprofile", async () => {
  const { CPUProfileDataModel } =
    await import('@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js');
  const text = readFileSync(await exported(await generated(), 'cpuprofile'), 'utf8');
  expect(new CPUProfileDataModel(JSON.parse(text)).totalHitCount).toBe(12_000);
});

// Go compiles the tool the first time that it is used.
test.skipIf(lacks('go'))('go tool pprof reads the lines', { timeout: 300_000 }, async () => {
  const profile = await generated();
  const flags = ['-top', '-lines', '-sample_index=samples', '-nodefraction=0'];
  const table = execFileSync(GO, ['tool', 'pprof', ...flags, await exported(profile, 'pprof')]);
  const rows = [...String(table).matchAll(/^ *([1-9]\d*) .*% {2}(\w+) \S+:(\d+)$/gm)];
  const lines = Object.entries(sums(profile, leafLine)).filter(([key]) => !key.endsWith(':0'));
  expect(String(table)).toContain('of 12000 total');
  expect(Object.fromEntries(rows.map(([, n, name, line]) => [`${name}:${line}`, +n]))).toEqual(
    Object.fromEntries(lines),
  );
});

describe('CSV', () => {
  test('text is never a formula, and numbers stay numbers', async () => {
    const path = newPath();
    const names = ['=1+1', '+a', '-a', '@a', ' =a', '\ta', 'a;=b', 'a,"b"\nc'];
    await writeCsv(
      names.map((name) => ({ name, change: -1.5, line: null })),
      path,
    );
    const safe = ["'=1+1", "'+a", "'-a", "'@a", "' =a", "'\ta", 'a;=b', 'a,"b"\nc'];
    expect(parse(readFileSync(path))).toEqual([
      ['name', 'change', 'line'],
      ...safe.map((name) => [name, '-1.5', '']),
    ]);
    expect(readFileSync(path, 'utf8')).toContain('"a;=b"');
  });

  test('names with markup come out of the CLI as typed', async () => {
    const names = ['=1+1 <b>a</b> [x](y) $(flame)', 'größe_計算 "b"'];
    const profile = changedProfile(({ nodes }) =>
      names.forEach((name, row) => (nodes[row + 1].callFrame.functionName = name)),
    );
    const path = newPath();
    await heatline(['export', fileOf(profile), '--format', 'csv', '-o', path]);
    const cells = parse(readFileSync(path)).flat();
    expect(cells).toEqual(expect.arrayContaining([`'${names[0]}`, names[1]]));
  });
});
