// What an inspector session inside a process could change for the program.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../support/cli';
import { TWO_NODES } from '../../support/nodes';
import { isWindows, launch, msIn, project, recordIn, withoutOwnWords } from './support';

const LIBRARY = JSON.stringify(join(ROOT, 'dist', 'api.js'));
const SIGN = `exports.sign = function sign(x) { if (x > 0) { return 'plus'; } return 'other'; };`;

/** The counts of `sign` and its blocks, in each of Node's files in which it ran. */
function coverageOfSign(folder: string) {
  return readdirSync(folder)
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).result)
    .flatMap(({ functions }) => functions)
    .filter(({ functionName, ranges }) => functionName === 'sign' && ranges[0].count > 0)
    .map(({ ranges }) => JSON.stringify(ranges))
    .sort();
}

describe.each(TWO_NODES)('on Node $major', ({ path: node }) => {
  test('the debugger is off, logged objects are freed, and an own debugger works', async () => {
    const cwd = project({
      'main.js': `
        const { Session } = require('node:inspector');
        const { Worker, isMainThread } = require('node:worker_threads');
        const say = (text) => require('node:fs').writeSync(2, text + '\\n');
        const session = new Session();
        session.connect();
        class Job { #rows = new Array(250_000).fill(1); }
        for (let i = 0; i < 60; i++) console.log(new Job());

        // With any debugger on, V8 compiles the same eval anew each time.
        const scriptOf = (func) => {
          globalThis.func = func;
          let id;
          session.post('Runtime.evaluate', { expression: 'func' }, (_, { result: { objectId } }) =>
            session.post('Runtime.getProperties', { objectId }, (_, { internalProperties }) => {
              id = internalProperties[0].value.value.scriptId;
            }));
          return id;
        };
        const scripts = Array.from({ length: 5 }, () => scriptOf((0, eval)('() => 1')));
        say('cached ' + (new Set(scripts).size < 5));

        session.on('Debugger.paused', () => session.post('Debugger.resume', () => say('resumed')));
        session.post('Debugger.enable');
        session.post('Debugger.setPauseOnExceptions', { state: 'all' });
        try { throw new Error('expected'); } catch {}
        session.post('Debugger.disable');
        session.post('Runtime.enable');
        session.once('Runtime.consoleAPICalled', () => say('heard'));
        console.log('listened to');
        session.disconnect();
        if (isMainThread) new Worker(__filename);`,
    });
    const { status, stderr } = await recordIn(cwd, [node, '--max-old-space-size=64', 'main.js']);
    expect(withoutOwnWords(stderr)).toBe('cached true\nresumed\nheard\n'.repeat(2));
    expect(status).toBe(0);
  });

  test('NODE_V8_COVERAGE counts as in a plain run, in every thread', async () => {
    const cwd = project({
      'lib.js': SIGN,
      'main.js': `
        const { Worker, parentPort, workerData } = require('node:worker_threads');
        const calls = workerData ?? 1;
        for (let i = 0; i < calls; i++) require('./lib.js').sign(1);
        if (calls === 1) {
          const profiling = require(${LIBRARY}).startProfiling();
          work('hotEval', 300);
          console.log(profiling.stop().sampleCount > 0);
          new Worker(__filename, { workerData: 2 }).on('exit', () =>
            new Worker(__filename, { workerData: 3 }).on('message', () => process.exit()));
        } else if (calls === 3) {
          setInterval(() => parentPort.postMessage('still running'), 10);
        }`,
    });
    await launch([node, 'main.js'], { cwd, env: { NODE_V8_COVERAGE: 'plain' } }).ended;
    expect(coverageOfSign(join(cwd, 'plain'))[0], 'it has blocks').toContain('"count":0');
    const command = ['env', 'NODE_V8_COVERAGE=recorded', node, 'main.js'];
    const { stdout, stderr, profile } = await recordIn(cwd, command);
    expect([stdout, withoutOwnWords(stderr)]).toEqual(['true\n', '']);
    expect(coverageOfSign(join(cwd, 'plain')).length).toBeGreaterThan(1);
    expect(coverageOfSign(join(cwd, 'recorded'))).toEqual(coverageOfSign(join(cwd, 'plain')));
    expect(msIn(profile, 'hotEval')).toBeGreaterThan(0);
  });
});

test('coverage through a session, as in jest, outlasts the recording and the library', async () => {
  const cwd = project({
    'lib.js': SIGN,
    'main.js': `
      const session = new (require('node:inspector').Session)();
      session.connect();
      session.post('Profiler.enable');
      session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
      require('./lib.js').sign(1);
      const profiling = require(${LIBRARY}).startProfiling();
      work('inLibrary', 50);
      const analysed = profiling.stop().topDown();
      work('hotEval', 600);
      analysed.then(() => session.post('Profiler.takePreciseCoverage', (_, { result }) => {
        const { ranges } = result.flatMap((script) => script.functions).find((func) => func.functionName === 'sign');
        console.log(ranges.map(({ count }) => count).join());
        session.post('Profiler.stopPreciseCoverage');
        process.kill(process.pid, 'SIGKILL');
      }));`,
  });
  const { stdout, profile } = await recordIn(cwd, ['node', 'main.js']);
  expect(stdout).toBe('1,0\n');
  expect(profile.scripts.some(({ text }) => text?.includes('function hotEval()'))).toBe(true);
});

test.skipIf(isWindows)('a process under coverage that is killed is named as missing', async () => {
  const kill = `require('node:child_process').execSync('kill -9 ' + process.pid)`;
  const cwd = project({ 'main.js': `work('lost', 50); ${kill};` });
  const { profile } = await recordIn(cwd, ['env', 'NODE_V8_COVERAGE=coverage', 'node', 'main.js']);
  expect(profile.warnings).toContainEqual(expect.stringContaining('main.js are missing'));
});

test('promises are said to be dearer only where a text needed the debugger', async () => {
  const awaiting = `(async () => {
    for (const end = Date.now() + 1200; Date.now() < end; ) for (let i = 0; i < 1e4; i++) await i;
  })();`;
  const rewritten = `require('node:fs').writeFileSync('new.js', ${JSON.stringify(awaiting)});`;
  const cwd = project({ 'plain.js': awaiting, 'main.js': `${rewritten} require('./new.js');` });
  const warningsOf = async (file: string) =>
    (await recordIn(cwd, ['node', file])).profile.warnings.join();
  expect(await warningsOf('plain.js')).not.toContain('dearer');
  expect(await warningsOf('main.js')).toContain('dearer');
});

test.skipIf(process.getuid?.() !== 0)('a process that drops its privileges goes on', async () => {
  const cwd = project({ 'main.js': `process.setuid(65534); work('unprivileged', 1200);` });
  const { profile, status } = await recordIn(cwd, ['node', 'main.js']);
  expect(status).toBe(0);
  expect(msIn(profile, 'unprivileged')).toBeGreaterThan(800);
});
