import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { heatline, record, report, ROOT, scratchFolder, WORKLOADS } from '../../support/cli';
import { NODES, UNLIKE_NODES } from '../../support/nodes';
import { paintedOn, pointsApart, sumOf } from '../../support/own-lines';
import { folderWith } from '../../unit/sources/support';
import { tool } from './typescript-project';

const node = process.execPath;
const COLLECTORS = ['auto', 'inspector'];
/** Of libraries.js, whose default is sized for the benchmarks. */
const ROUNDS = '1200';
const spin = (ms: number) =>
  `for (let i = 0, end = Date.now() + ${ms}; Date.now() < end || i < ${ms} * 5000; i++);`;

describe('with no options, the lines that call libraries', () => {
  it.each([
    ...UNLIKE_NODES.map((on) => ({ ...on, workload: 'libraries.js' })),
    { ...NODES.at(-1)!, workload: 'registry.js' },
  ])('get their time: $workload on Node $major', async ({ path, workload }) => {
    const [program, run] = [join(WORKLOADS, workload), join(scratchFolder(), 'run.heatline')];
    const { stdout } = await heatline(['record', '-o', run, '--', path, program, ROUNDS]);
    const timed = JSON.parse(stdout);
    const painted = paintedOn(timed, (await report(run, 'own-lines')).rows, program);

    expect(sumOf(painted)).toBeGreaterThan(0.6 * sumOf(timed));
    expect(sumOf(painted)).toBeLessThan(1.2 * sumOf(timed));
    expect(pointsApart(timed, painted)).toBeLessThan(20);
  });

  it('get it by inference in a profile from --cpu-prof', async () => {
    const [program, folder] = [join(WORKLOADS, 'libraries.js'), scratchFolder()];
    const flags = ['--cpu-prof', '--cpu-prof-name=p.cpuprofile'];
    const timed = JSON.parse(
      execFileSync(node, [...flags, program, ROUNDS], { cwd: folder }).toString(),
    );
    const { rows } = await report(join(folder, 'p.cpuprofile'), 'own-lines');

    expect(pointsApart(timed, paintedOn(timed, rows, program))).toBeLessThan(20);
    expect(rows.find(({ line }) => line === 15)).toMatchObject({
      inferred: true,
      costParts: expect.arrayContaining([expect.objectContaining({ name: 'marked' })]),
    });
  });
});

describe.each(COLLECTORS)('under %s, a static import', (collector) => {
  const inPackage = (name: string, text: string, type = 'module') => ({
    [`node_modules/${name}/package.json`]: JSON.stringify({ type, main: 'index.js' }),
    [`node_modules/${name}/index.js`]: text,
  });

  it('gets the cost of the modules that it was first to bring in', async () => {
    const folder = folderWith({
      ...inPackage('outer', `import 'inner';\n${spin(100)}`),
      ...inPackage('inner', spin(200)),
      ...inPackage('old', spin(100), 'commonjs'),
      ...inPackage('late', spin(100)),
      ...inPackage('unseen', spin(100)),
      'a.mjs': "// Nothing of its own.\nimport 'outer';\n",
      'b.mjs': "import 'late';\n",
      'main.mjs': `import './a.mjs';\nimport 'inner';\nimport 'old';
        await import('./b.mjs');\nawait import(['un', 'seen'].join(''));`,
    });
    const run = await record([node, 'main.mjs'], ['--collector', collector], { cwd: folder });
    const { rows, elsewhere } = await report(run, 'own-lines');
    const costly = rows.filter(({ costMs }) => costMs > 60);
    const packagesOf = ({ costParts }) => costParts.map(({ name }) => name).sort();

    expect(costly.map((row) => [row.file, row.line, packagesOf(row), row.inferred]).sort()).toEqual(
      [
        [join(folder, 'a.mjs'), 2, ['inner', 'outer'], true],
        [join(folder, 'b.mjs'), 1, ['late'], true],
        [join(folder, 'main.mjs'), 3, ['old'], true],
      ],
    );
    expect(elsewhere.find(({ kind }) => kind === 'loading').ms).toBeGreaterThan(60);
  });
});

describe('under tsx and the inspector', () => {
  const recordTsx = (file: string, cwd?: string) =>
    record([node, tool('tsx/dist/cli.mjs'), file], ['--collector', 'inspector'], { cwd });

  it('a statement of several lines is one block, and the wait for esbuild is idle', async () => {
    const run = await recordTsx(join(WORKLOADS, 'statement.ts'));

    expect((await report(run, 'own-lines')).rows[0]).toMatchObject({ line: 4, endLine: 7 });
    const { stdout } = await heatline(['annotate', run, 'statement.ts']);
    expect(stdout).toMatch(/%.* 4 │ +return words\n +↑ +5 │.*\n +↑ +6 │.*\n +↑ +7 │.*\n +8 │/);
    const { rows } = await report(run, 'functions');
    expect(rows.find(({ name }) => name === 'runCallSync')?.selfSamples ?? 0).toBeLessThan(10);
  });

  it('so is a JSX element', async () => {
    const folder = folderWith({
      'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }',
      'row.tsx': `function Row({ time }: { time: number }) {
        return (
          <li>
            <b>
              {new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' }).format(time)}
            </b>
          </li>
        );
      }
      for (let time = 0; time < 4000; time++) Row({ time });`,
    });
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
    const [hottest] = (await report(await recordTsx('row.tsx', folder), 'own-lines')).rows;

    expect(hottest.line).toBeLessThanOrEqual(5);
    expect(hottest.endLine).toBeGreaterThanOrEqual(5);
  });
});

describe.each(COLLECTORS)('under %s, a file that ran in two versions', (collector) => {
  const first = `function first() {\n  ${spin(400)}\n}\nfirst();\n`;
  const second = `// A comment\n// where the loop was.\nfunction second() {\n  ${spin(200)}\n}\nsecond();\n`;

  async function recordBoth(file: string, runIt: string) {
    const cwd = folderWith({
      'main.js': `for (const text of ${JSON.stringify([first, second])}) {
        require('fs').writeFileSync('${file}', text);
        ${runIt}
      }`,
    });
    return record([node, 'main.js'], ['--collector', collector], { cwd });
  }
  const hotLines = ({ rows }, file: string) =>
    rows
      .filter((row) => row.file.endsWith(file) && row.costMs > 100)
      .map(({ line, version }) => [line, version]);

  it('shows the newest, names the other, and lets the user choose it', async () => {
    const run = await recordBoth(
      'mod.js',
      "require('./mod'); delete require.cache[require.resolve('./mod')];",
    );
    const newest = await report(run, 'own-lines');

    expect(hotLines(newest, 'mod.js')).toEqual([[4, 2]]);
    expect(newest.elsewhere[0].name).toBe('version 1 of mod.js');
    expect(newest.warnings.join()).toMatch(/mod\.js ran in 2 versions.*--file-version mod\.js=N/);
    const chosen = await report(run, 'lines', ['--file-version', 'mod.js=1']);
    expect(hotLines(chosen, 'mod.js')).toEqual([[2, 1]]);
    const listing = await heatline(['annotate', run, 'mod.js', '--file-version', '1']);
    expect(listing.stdout).toMatch(/version 1 of 2\n[^]*function first/);
    expect((await heatline(['report', run, '--file-version', '3'])).status).toBe(2);
  });

  it("keeps an older compiled version off the newest source's lines", async () => {
    const args = JSON.stringify([tool('tsx/dist/cli.mjs'), 'mod.ts']);
    const run = await recordBoth(
      'mod.ts',
      `require('child_process').execFileSync(process.execPath, ${args});`,
    );
    const { rows } = await report(run, 'functions');

    expect(hotLines(await report(run, 'own-lines'), 'mod.ts')).toEqual([[4, 2]]);
    expect(rows.find(({ name }) => name === 'first')).toMatchObject({ version: 1 });
  });
});
