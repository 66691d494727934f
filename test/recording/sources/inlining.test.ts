import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DENSELY, record, report, scratchFolder, WORKLOADS } from '../../support/cli';
import { UNLIKE_NODES } from '../../support/nodes';
import { folderWith } from '../../unit/sources/support';

const [MAIN, MIX] = ['main.js', 'mix.js'].map((name) => join(WORKLOADS, 'inlined', name));
const ROUNDS = '121';
const LINES_WITH_CODE = {
  [MAIN]: [1, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13],
  [MIX]: [16, 17, 18, 19, 20],
};

async function expectHeatInMix(profile: string) {
  const { rows } = await report(profile, 'lines');
  const own = rows.filter(({ file }) => file in LINES_WITH_CODE);
  const samplesIn = (path: string) =>
    own.reduce((sum, row) => sum + (row.file === path ? row.selfSamples : 0), 0);

  expect(own.filter(({ file, line }) => !LINES_WITH_CODE[file].includes(line))).toEqual([]);
  expect(samplesIn(MIX)).toBeGreaterThan(Math.max(samplesIn(MAIN), 100));
}

describe('code inlined from another file', () => {
  it.each(UNLIKE_NODES)('gets its heat on Node $major', async ({ path }) => {
    const flags = ['--collector', 'inspector', ...DENSELY];
    await expectHeatInMix(await record([path, MAIN, ROUNDS], flags));
  });

  it("gets its heat in a profile from Node's own --cpu-prof", async () => {
    const cwd = scratchFolder();
    const flags = ['--cpu-prof', '--cpu-prof-name=p.cpuprofile', '--cpu-prof-interval=250'];
    execFileSync(process.execPath, [...flags, MAIN, ROUNDS], { cwd });
    await expectHeatInMix(join(cwd, 'p.cpuprofile'));
  });
});

describe('a loop that stores in a long-lived array', () => {
  async function warningsOf(value: string) {
    const cwd = folderWith({
      'main.js': `const ring = new Array(64).fill(null);
        function fill() {
          for (let i = 0; i < 5000; i++) {
            ring[i & 63] = ${value};
          }
        }
        for (let round = 0; round < 10000; round++) fill();`,
    });
    const flags = ['--collector', 'inspector', ...DENSELY];
    const run = await record([process.execPath, 'main.js'], flags, { cwd });
    return (await report(run, 'own-lines')).warnings.join();
  }

  it('is said to have doubtful lines under the inspector, if it stores new objects', async () => {
    expect(await warningsOf('{ i }')).toMatch(/stored on main\.js:4, .* may be wrong/);
    expect(await warningsOf('Math.abs(i)')).not.toContain('may be wrong');
  });
});
