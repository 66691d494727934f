import { readdirSync } from 'node:fs';
import { constants } from 'node:os';
import { describe, expect, test } from 'vitest';
import {
  isWindows,
  launch,
  msIn,
  project,
  EVERYDAY_COLLECTORS,
  RECORDERS,
  recorderWith,
  threadsWith,
  withoutOwnWords,
} from './support';

/** Each does `lastWork` just before it ends, sooner than any periodic chunk could save it. */
const ENDINGS = {
  'the end of its work': `console.log('out'); console.error('err'); work('lastWork', 160);`,
  'process.exit': `setImmediate(() => { work('lastWork', 160); process.exit(7); });`,
  'an uncaught error': `work('lastWork', 160); require('./thrower.js');`,
  'an exit listener that exits again': `
    process.removeAllListeners('exit');
    process.on('exit', () => { work('lastWork', 160); process.exit(9); });`,
  'a failing uncaughtException listener': `
    process.on('uncaughtException', () => { work('lastWork', 160); throw 'again'; });
    throw 'first';`,
  'work in a wrapper of process.emit, as signal-exit does': `
    const emit = process.emit;
    process.emit = function (...args) {
      const result = emit.apply(this, args);
      if (args[0] === 'exit') work('lastWork', 160);
      return result;
    };`,
  'a signal to itself': `work('lastWork', 160); process.kill(process.pid, 'SIGTERM'); work('x', 5000);`,
};

describe.each(RECORDERS)('under $collector on Node $major', ({ path: node, recordIn }) => {
  test.each(Object.entries(ENDINGS))('%s loses nothing and changes nothing', async (_, text) => {
    const cwd = project({ 'main.js': text, 'thrower.js': `throw new Error('boom');` });
    const [plain, recorded] = await Promise.all([
      launch([node, 'main.js'], { cwd }).ended,
      recordIn(cwd, [node, 'main.js']),
    ]);
    const status = plain.status ?? 128 + constants.signals[plain.signal as NodeJS.Signals];
    expect(recorded.status).toBe(status);
    expect(recorded.profile.run.exitCode).toBe(status);
    expect(recorded.stdout).toBe(plain.stdout);
    expect(withoutOwnWords(recorded.stderr)).toBe(plain.stderr);
    expect(msIn(recorded.profile, 'lastWork')).toBeGreaterThan(20);
    expect(readdirSync(recorded.temporary)).toEqual([]);
  });

  test('the program sees the process of a plain run', async () => {
    const cwd = project({
      'main.js': `
        debugger;
        process.on('worker', () => console.log('a worker'));
        console.log(process.execArgv, process.eventNames().map((name) => process.listenerCount(name)));
        console.log(require('node:inspector').url(), process.getActiveResourcesInfo());
        const spy = require('node:test').mock.method(process, 'emit');
        process.emit('mocked');
        console.log(spy.mock.callCount());
        spy.mock.restore();
        process.once('traced', () => console.log(new Error().stack.split('\\n').slice(0, 5)));
        process.emit('traced');
        const emit = process.emit;
        process.emit = function (...args) {
          if (args[0] === 'exit') console.log('patched');
          return emit.apply(this, args);
        };`,
    });
    const plain = await launch([node, 'main.js'], { cwd }).ended;
    expect((await recordIn(cwd, [node, 'main.js'])).stdout).toBe(plain.stdout);
  });
});

test.skipIf(isWindows).each(EVERYDAY_COLLECTORS)(
  'under %s, SIGKILL keeps all but the last moment',
  async (collector) => {
    const { recordIn } = recorderWith(collector);
    const cwd = project({
      'main.js': `work('doomed', 1500); process.kill(process.pid, 'SIGKILL');`,
    });
    const { status, profile } = await recordIn(cwd, ['sh', '-c', 'node main.js; exit $?']);
    expect(status).toBe(137);
    expect(msIn(profile, 'doomed')).toBeGreaterThan(700);
  },
);

test.each(RECORDERS)(
  'running out of memory under $collector on Node $major ends as in a plain run',
  async ({ path, recordIn }) => {
    const cwd = project({
      'main.js': `
      const { Worker, isMainThread } = require('node:worker_threads');
      function fill() {
        for (const all = []; all.length < 130; ) all.push(new Array(1e5).fill(1));
        console.log('past the limit');
      }
      work('before', 400);
      if (isMainThread) {
        new Worker(__filename).on('error', ({ code }) => console.log(code)).on('exit', fill);
      } else {
        fill();
      }`,
    });
    const command = [path, '--max-old-space-size=40', '--max-semi-space-size=1', 'main.js'];
    const { status, stdout, stderr, profile } = await recordIn(cwd, command);
    expect(status).not.toBe(0);
    expect(stdout).toBe('ERR_WORKER_OUT_OF_MEMORY\n');
    expect(stderr).toContain('out of memory');
    expect(threadsWith(profile, 'before')).toHaveLength(2);
  },
);
