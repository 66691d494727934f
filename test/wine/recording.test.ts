import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { WORKLOADS } from '../support/cli';
import { paintedOn, pointsApart, sumOf } from '../support/own-lines';
import { packageWith, Project, SERVER, SPIN } from './support';
import { canRunWindowsNode, toWindows } from './wine';

const work = (more = '') => `${SPIN}\nspin(200);\n${more}`;

/** As npm's `cmd-shim` writes it, but for the choice of a Node beside it. */
const toolShim = [
  '@ECHO off',
  'SETLOCAL',
  'SET dp0=%~dp0',
  'SET "_prog=node"',
  '"%_prog%" "%dp0%\\..\\..\\other.js" %*',
].join('\r\n');

describe.skipIf(!canRunWindowsNode())('on Windows', () => {
  describe.each(['inspector', 'precise'])('the %s collector', (collector) => {
    const flags = ['--collector', collector];

    test('records a script, its worker and what it spawns, and leaves nothing behind', async () => {
      const project = new Project({
        'main.js': work(`new (require('worker_threads').Worker)('./worker.js').on('exit', () => {
          // Yarn puts such a file first on the PATH, and \`spawn\` passes over it.
          process.env.PATH = __dirname + '\\\\yarn;' + process.env.PATH;
          require('child_process').spawn('node', ['child.js'], { stdio: 'inherit' });
        });`),
        'worker.js': work(),
        'child.js': work('console.log(process.execArgv, process.env.NODE_OPTIONS);'),
        'yarn/node.cmd': '@echo wrong',
      });
      const { stdout, stderr } = await project.record(['node', 'main.js'], flags);
      expect(stdout).toBe('[] undefined\n');
      expect(stderr).not.toMatch(/inspector was used|missing/);
      expect(await project.spinners()).toEqual(['child.js', 'main.js', 'worker.js']);
      expect(project.recordingFolders()).toEqual([]);
    });

    test('records npm start, through node and a .cmd shim', async () => {
      const project = new Project({
        ...packageWith({ start: 'node main.js && tool "two words"' }),
        'node_modules/.bin/tool.cmd': toolShim,
        'main.js': work(),
        'other.js': work('console.log(JSON.stringify(process.argv.slice(2)));'),
      });
      const { stdout, stderr } = await project.record(['npm', 'start'], flags);
      expect(stdout).toContain('["two words"]');
      expect(stderr).not.toContain('inspector was used');
      expect(await project.spinners()).toEqual(['main.js', 'other.js']);
    });
  });

  test("a batch file of the user's runs to its end, and its Node falls back", async () => {
    const project = new Project({
      'build.cmd': '@node main.js\r\n@echo the rest\r\n',
      'main.js': work(),
    });
    const { stdout, stderr } = await project.record(['build'], ['--collector', 'precise']);
    expect(stdout).toContain('the rest');
    expect(stderr).toContain("out of reach of V8's flags");
    expect(await project.spinners()).toEqual(['main.js']);
  });

  test('precise logs the deoptimisations of threads that have them at the same time', async () => {
    const project = new Project({
      'main.js': `const { Worker, isMainThread } = require('worker_threads');
        for (let count = 0; isMainThread && count < 2; count++) new Worker(__filename);
        require('v8').setFlagsFromString('--allow-natives-syntax');
        for (let round = 0; round < 150; round++) eval(\`
          function add(a) { return a + \${round}; }
          %PrepareFunctionForOptimization(add); add(1); %OptimizeFunctionOnNextCall(add); add(1); add('x');\`);`,
    });
    const { stdout } = await project.record(['node', 'main.js'], ['--collector', 'precise']);
    expect(stdout).toBe('');
    const { rows } = await project.report('deopts');
    expect(rows.reduce((sum, { count }) => sum + count, 0)).toBeGreaterThan(300);
  });

  test('precise loses nothing when a child that lives on keeps the logs locked', async () => {
    const project = new Project({
      'main.js': work(`
        const options = { detached: true, stdio: 'ignore' };
        require('child_process').spawn('node', ['server.js'], options).unref();
        while (!require('fs').existsSync('port'));`),
      'server.js': `${SERVER}\nserver.on('connection', () => process.exit());`,
    });
    const { stderr } = await project.record(['node', 'main.js'], ['--collector', 'precise']);
    expect(stderr).toMatch(/Windows locks V8's logs.*heatline recover/);
    expect(project.has('run.heatline')).toBe(true);
    expect((await project.heatline(['recover']).ended).status).toBe(2);

    await project.serverEnds();
    expect((await project.heatline(['recover']).ended).status).toBe(0);
    expect(await project.spinners('run-2.heatline')).toEqual(['main.js', 'server.js']);
  });

  test('with no options, the lines that call libraries get their cost', async () => {
    const project = new Project({});
    const program = toWindows(join(WORKLOADS, 'libraries.js'));
    const { stdout, stderr } = await project.record(['node', program, '1200']);
    const timed = JSON.parse(stdout);
    const { rows } = await project.report('own-lines');
    const painted = paintedOn(timed, rows, program);

    expect(stderr).toContain('The inspector was used, because on Windows');
    expect(sumOf(painted)).toBeGreaterThan(0.6 * sumOf(timed));
    expect(pointsApart(timed, painted)).toBeLessThan(20);
    expect(rows.find(({ line }) => line === 15)).toMatchObject({ inferred: true });

    // Each timed line is a function of its own.
    const functions = (await project.report('functions')).rows;
    expect(pointsApart(timed, paintedOn(timed, functions, program))).toBeLessThan(20);
  });
});
