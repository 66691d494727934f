import { describe, expect, test } from 'vitest';
import { Project } from './support';
import { canRunWindowsNode } from './wine';

/** `keep` leaves 40 MB alive. `churn` allocates 120 MB, and leaves none. */
const MEMORY = `globalThis.kept = [];
function keep() { kept.push(new Array(1000).fill(0)); }
function churn() { for (let i = 0; i < 3; i++) globalThis.last = new Array(1000).fill(0); }
for (let round = 0; round < 5000; round++) { keep(); churn(); }`;

const WAITS = `import { setTimeout as sleep } from 'node:timers/promises';
await sleep(100);
for (let i = 0; i < 4; i++) await sleep(150);`;

describe.skipIf(!canRunWindowsNode())('on Windows', () => {
  test.each([
    { measure: 'allocations', keep: 40, churn: 120 },
    { measure: 'retained', keep: 40, churn: 0 },
  ])('$measure: the bytes of each function are known', async ({ measure, ...wanted }) => {
    const project = new Project({ 'main.js': MEMORY });
    await project.record(['node', '--no-turbo-inlining', 'main.js'], ['--measure', measure]);
    const { rows, warnings } = await project.report('functions');

    expect(JSON.stringify([rows, warnings])).not.toContain('precise');
    for (const [name, megabytes] of Object.entries(wanted)) {
      const bytes = rows.find((row) => row.name === name)?.totalValue ?? 0;
      expect(Math.abs(bytes / 1e6 - megabytes), name).toBeLessThan(5 + megabytes / 4);
    }
  });

  test('precise, which could give no lines for allocations, is refused', async () => {
    const flags = ['--measure', 'allocations', '--collector', 'precise'];
    const { status, stderr } = await new Project({}).startRecording(['node', '-v'], flags).ended;
    expect([status, stderr]).toEqual([2, expect.stringContaining('C++ names')]);
  });

  test('each await has its waits', async () => {
    const project = new Project({ 'main.mjs': WAITS });
    await project.record(['node', 'main.mjs'], ['--measure', 'waits']);
    const [long, short] = (await project.report('waits')).rows;

    expect(long).toMatchObject({ file: project.path('main.mjs'), line: 3, count: 4 });
    expect(long.waitMs).toBeGreaterThan(550);
    expect(short).toMatchObject({ line: 2, count: 1 });
  });
});
