import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { openRun } from '../../../src/engine/engine';
import { record } from '../../support/cli';
import { NODES, TWO_NODES } from '../../support/nodes';
import { QUARTER_LINE, THREE_QUARTERS_LINE, tool, typeScriptProject } from './typescript-project';

const node = process.execPath;

async function open(path: string, project: string) {
  const run = await openRun([path], { workspaceFolders: [project] });
  const inWork = <Row extends { file: string | null }>({ rows }: { rows: Row[] }) =>
    rows.filter(({ file }) => file === join(project, 'src', 'work.ts'));
  return {
    lines: inWork(run.view('lines', {}, {})),
    functions: inWork(run.view('functions', {}, {})),
    warnings: run.view('overview', {}, {}).warnings.join(),
  };
}

async function expectSplit(run: string, project: string) {
  const { lines, functions, warnings } = await open(run, project);
  const samplesAt = (line: number) => lines.find((row) => row.line === line)?.self.samples ?? 0;
  const [quarter, threeQuarters] = [samplesAt(QUARTER_LINE), samplesAt(THREE_QUARTERS_LINE)];
  const splitWork = functions.find((row) => row.name === 'splitWork');

  expect(splitWork).toMatchObject({ line: 10 });
  expect(quarter + threeQuarters).toBeGreaterThan(0.6 * splitWork!.self.samples!);
  expect(Math.abs(quarter / (quarter + threeQuarters) - 0.25)).toBeLessThan(0.06);
  expect(functions).toContainEqual(expect.objectContaining({ name: 'runJobs', line: 22 }));
  expect(functions).toContainEqual(
    expect.objectContaining({ name: 'seeds.forEach callback', line: 27 }),
  );
  expect(warnings).not.toMatch(/source map|what ran/);
}

async function recordSplit(project: string, command: string[], collector = 'inspector') {
  // A short interval gives some 2,000 samples, which makes 6 points over six standard errors.
  return record(command, ['--interval', '500', '--collector', collector], { cwd: project });
}

function compile(project: string, options: ts.CompilerOptions = {}) {
  const program = ts.createProgram([join(project, 'src', 'main.ts')], {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.CommonJS,
    outDir: join(project, 'dist'),
    sourceMap: true,
    noLib: true,
    types: [],
    ...options,
  });
  program.emit();
}

function bundle(project: string, options = {}) {
  buildSync({
    absWorkingDir: project,
    entryPoints: ['src/main.ts'],
    outfile: 'dist/main.js',
    bundle: true,
    platform: 'node',
    sourcemap: true,
    ...options,
  });
}

function webpack(project: string, config: object) {
  const script = `require('webpack')({
    mode: 'development', target: 'node', resolve: { extensions: ['.ts', '.js'] },
    module: { rules: [{ test: /\\.ts$/, loader: 'ts-loader', options: { transpileOnly: true } }] },
    ...${JSON.stringify(config)},
  }, (error, stats) => { if (error || stats.hasErrors()) throw error ?? stats.toString(); })`;
  execFileSync(node, ['-e', script], { cwd: project });
}

describe('a 25/75 split between two TypeScript lines, after a build', () => {
  const builds: Record<string, (project: string) => void> = {
    'tsc, external map': compile,
    'esbuild, inline map': (project) => bundle(project, { sourcemap: 'inline' }),
    webpack: (project) => webpack(project, { entry: './src/main.ts', devtool: 'source-map' }),
    'webpack, a map in each eval': (project) =>
      webpack(project, { entry: './src/main.ts', devtool: 'eval-source-map' }),
    'tsc then webpack, chained maps': (project) => {
      compile(project, { outDir: join(project, 'lib') });
      webpack(project, { entry: './lib/main.js', devtool: 'source-map' });
    },
    'a banner and a bundle, indexed map': (project) => {
      bundle(project);
      const [code, map] = ['main.js', 'main.js.map'].map((name) => join(project, 'dist', name));
      const section = {
        offset: { line: 3, column: 0 },
        map: JSON.parse(readFileSync(map, 'utf8')),
      };
      writeFileSync(code, `/*\n * Banner\n */\n${readFileSync(code, 'utf8')}`);
      writeFileSync(map, JSON.stringify({ version: 3, sections: [section] }));
    },
  };

  it.each(Object.keys(builds))('%s', async (name) => {
    const project = typeScriptProject();
    builds[name](project);
    const run = await recordSplit(project, [node, 'dist/main.js']);
    // The run must hold all that it needs.
    for (const folder of ['dist', 'lib', 'src']) {
      rmSync(join(project, folder), { recursive: true, force: true });
    }
    await expectSplit(run, project);
  });

  it("tsc, in a profile from Node's own --cpu-prof", async () => {
    const project = typeScriptProject();
    compile(project);
    const flags = ['--cpu-prof', '--cpu-prof-name=p.cpuprofile', '--cpu-prof-interval=500'];
    execFileSync(node, [...flags, 'dist/main.js'], { cwd: project });
    await expectSplit(join(project, 'p.cpuprofile'), project);
  });
});

describe('a 25/75 split between two TypeScript lines, compiled as it runs', () => {
  const test = "import { runJobs } from './work';\n\ntest('works', () => {\n  runJobs();\n});\n";

  it.each(TWO_NODES)('tsx on Node $major', async ({ path, major }) => {
    const type = major % 4 === 0 ? 'commonjs' : 'module';
    const project = typeScriptProject({ 'package.json': JSON.stringify({ type }) });
    const run = await recordSplit(project, [path, tool('tsx/dist/cli.mjs'), 'src/main.ts']);
    await expectSplit(run, project);
  });

  it.each(NODES.filter(({ major }) => major === 24))(
    'type stripping on Node $major',
    async (on) => {
      const project = typeScriptProject({
        'package.json': '{ "type": "module" }',
        'src/main.ts': "import { runJobs } from './work.ts';\n\nrunJobs();\n",
      });
      const run = await recordSplit(project, [
        on.path,
        '--experimental-strip-types',
        'src/main.ts',
      ]);
      await expectSplit(run, project);
    },
  );

  const collectors = ['inspector', 'auto'];

  it.each(collectors)('ts-node, %s', async (collector) => {
    const project = typeScriptProject();
    const command = [node, tool('ts-node/dist/bin.js'), '--transpile-only', 'src/main.ts'];
    await expectSplit(await recordSplit(project, command, collector), project);
  });

  it.each(collectors)('vitest, %s', async (collector) => {
    const project = typeScriptProject({ 'src/work.test.ts': test });
    const command = [node, tool('vitest/vitest.mjs'), 'run', '--globals', '--no-cache'];
    await expectSplit(
      await recordSplit(project, [...command, '--testTimeout=60000'], collector),
      project,
    );
  });

  it.each(collectors)('jest, %s', async (collector) => {
    const project = typeScriptProject({ 'src/work.test.ts': test });
    const config = { transform: { '\\.ts$': ['ts-jest', { diagnostics: false }] } };
    const command = [node, tool('jest/bin/jest.js'), '--no-cache', '--no-watchman', '--config'];
    await expectSplit(
      await recordSplit(project, [...command, JSON.stringify(config)], collector),
      project,
    );
  });
});

describe('a minified bundle', () => {
  it('gives heat by function, under the original name, and says why', async () => {
    const project = typeScriptProject();
    bundle(project, { minify: true });
    const run = await recordSplit(project, [node, 'dist/main.js']);
    const { lines, functions, warnings } = await open(run, project);

    expect(functions).toContainEqual(expect.objectContaining({ name: 'splitWork', line: 10 }));
    expect(functions[0].self.samples).toBeGreaterThan(100);
    expect(lines).toEqual([]);
    expect(warnings).toMatch(/work\.ts ran minified/);
  });

  it('gives lines where the collector gives columns', async () => {
    const project = typeScriptProject();
    bundle(project, { minify: true });
    const run = await recordSplit(project, [node, 'dist/main.js'], 'precise');
    await expectSplit(run, project);
  });
});
