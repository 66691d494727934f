import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { report, scratchFolder, WORKLOADS } from './cli';

type LineRow = { file: string; line: number; selfMs: number };

export const workload = (name: string) => join(WORKLOADS, 'native', name);

/** Writes a shell script as a command of that name, alone in a new folder, and gives its path. */
export function shellCommand(name: string, script: string) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

/** Each of some lines' share of their common self time, in percent. */
export function sharesOf(rows: LineRow[], places: string[]) {
  const times = places.map(
    (place) => rows.find(({ file, line }) => `${file}:${line}`.endsWith(place))?.selfMs ?? 0,
  );
  const total = times.reduce((sum, time) => sum + time);
  return times.map((time) => (100 * time) / total);
}

/** Most heat is on the lines of `mix`, and none on the same lines of the file that calls it. */
export async function expectHeatInMix(run: string, caller: string, loop: number) {
  const { rows } = await report(run, 'lines');
  const lines = (file: string) => [17, 18, 19].map((line) => `${file}:${line}`);
  const shares = sharesOf(rows, [...lines('mix.js'), ...lines(caller), `${caller}:${loop}`]);
  expect(shares[0] + shares[1] + shares[2]).toBeGreaterThan(40);
  expect(shares.slice(3, 6)).toEqual([0, 0, 0]);
}

export function expectSplit(rows: LineRow[]) {
  const shares = sharesOf(rows, ['split.js:4', 'split.js:5', 'split.js:6']);
  [10, 30, 60].forEach((share, index) => expect(Math.abs(shares[index] - share)).toBeLessThan(5));
}
