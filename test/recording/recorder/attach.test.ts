import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { listeningPorts as listening } from '../../../src/record/attach/listening-ports';
import { isRunning } from '../../../src/record/processes/process-list';
import { CLI, heatline } from '../../support/cli';
import { TWO_NODES } from '../../support/nodes';
import { LONG, eventually, isWindows, launch, msIn, project, threadsWith } from './support';

// Every process and port here is the test's own: no inspector is left on its default port.
const SERVER = `
  const { Worker, isMainThread } = require('node:worker_threads');
  setInterval(() => work(isMainThread ? 'serving' : 'inWorker', 10), 20);
  setTimeout(process.exit, ${LONG});
  if (isMainThread) new Worker(__filename);
  else console.log('up');`;

const listeningPorts = async (pid: number) => (await listening(pid)).map(({ port }) => port);

async function startServer(node: string, flag: string) {
  const cwd = project({ 'server.js': SERVER });
  const server = launch([node, flag, 'server.js'], { cwd });
  await server.prints(/up/);
  return { ...server, pid: server.child.pid!, run: join(cwd, 'run.heatline') };
}

describe.each(TWO_NODES)('on Node $major', ({ path: node }) => {
  test('attaching by id records the process and leaves it as it was', async () => {
    const { pid, run } = await startServer(node, '--inspect-port=0');
    const result = await heatline(['attach', '--pid', `${pid}`, '--duration', '2', '-o', run]);
    expect(result.status, result.stderr).toBe(0);
    const profile = await readProfile([run]);
    expect(threadsWith(profile, 'serving')).toEqual(['server.js / main']);
    expect(threadsWith(profile, 'inWorker')).toEqual(['server.js / worker 1 (server.js)']);
    expect(profile.run.title).toBe(`server.js (process ${pid})`);
    await eventually(() => listeningPorts(pid)).toEqual([]);
    expect(isRunning(pid)).toBe(true);
  });

  test('a program that waits for a debugger is recorded to its end, and can exit', async () => {
    const cwd = project({
      'main.js': `
        const { Worker } = require('node:worker_threads');
        const idler = new Worker('setInterval(() => {}, 100)', { eval: true });
        new Worker('./short.js').on('exit', () => { idler.unref(); work('lastWork', 160); });
        process.exitCode = 5;`,
      'short.js': `work('inWorker', 400);`,
    });
    const program = launch([node, '--inspect-brk=0', 'main.js'], { cwd });
    const [url] = await program.prints(/ws:\S+/, 'stderr');
    const result = await heatline(['attach', '--url', url, '-o', 'run'], { cwd });
    expect(result.status, result.stderr).toBe(0);
    expect((await program.ended).status).toBe(5);
    const profile = await readProfile([join(cwd, 'run')]);
    expect(msIn(profile, 'lastWork')).toBeGreaterThan(20);
    expect(profile.warnings).toEqual([expect.stringContaining('Worker threads that ended')]);
  });
});

test.skipIf(isWindows)('Ctrl-C ends an attachment by port, and the port stays open', async () => {
  const { pid, run, prints } = await startServer(process.execPath, '--inspect=0');
  const [, port] = await prints(/ws:.*?:(\d+)/, 'stderr');
  const attach = launch([process.execPath, CLI, 'attach', '--port', port, '-o', run]);
  await attach.prints(/Recording process/, 'stderr');
  const listed = JSON.parse((await heatline(['attach', '--list', '--json'])).stdout);
  expect(listed).toContainEqual({ pid, commandLine: expect.stringContaining('server.js') });
  attach.child.kill('SIGINT');
  expect((await attach.ended).status).toBe(0);
  expect(msIn(await readProfile([run]), 'serving')).toBeGreaterThan(0);
  expect(await listeningPorts(pid)).toEqual([Number(port)]);
});

/** Each has a server of its own, which prints a line if anything ever connects to it. */
describe('a port that the command line does not show', () => {
  async function attachTo(code: string, flags: string[], env = {}) {
    const cwd = project({
      'server.js': `
        require('node:net').createServer(() => console.log('poked')).listen(0, '127.0.0.1', () => {
          ${code};
          console.log('up');
        });
        setInterval(() => work('serving', 10), 20);`,
    });
    const server = launch([process.execPath, ...flags, 'server.js'], { cwd, env });
    await server.prints(/up/);
    const pid = server.child.pid!;
    const before = await listeningPorts(pid);
    const result = await heatline(['attach', '--pid', `${pid}`, '--duration', '1'], { cwd });
    expect(server.output.stdout).not.toContain('poked');
    const left = (await listeningPorts(pid)).filter((port) => !before.includes(port));
    return { ...result, left };
  }

  test.each([
    ['NODE_OPTIONS', '', [], { NODE_OPTIONS: '--inspect-port=0' }],
    ['process.title', `process.title = 'shop'`, ['--inspect-port=0'], {}],
  ])('is found and closed again: %s', async (_, code, flags, env) => {
    const { status, stderr, left } = await attachTo(code, flags, env);
    expect(status, stderr).toBe(0);
    expect(left).toEqual([]);
  });

  test('is said to be open if it cannot be reached', async () => {
    const flags = ['--inspect-port=0', '--inspect-publish-uid=stderr'];
    const { status, stderr, left } = await attachTo('', flags);
    expect(status).toBe(2);
    expect(stderr).toContain(`port ${left[0]}`);
    expect(stderr).toContain('still open');
  });

  test('is closed when the process is refused because it collects coverage', async () => {
    const env = { NODE_V8_COVERAGE: 'coverage' };
    const { status, stderr, left } = await attachTo('', ['--inspect-port=0'], env);
    expect([status, left]).toEqual([2, []]);
    expect(stderr).toContain('collecting code coverage');
  });
});

test('an attached process keeps nothing that it logs, and gets its console back', async () => {
  const cwd = project({
    'main.js': `
      const { Worker, isMainThread } = require('node:worker_threads');
      const { log } = console;
      class Job { #rows = new Array(250_000).fill(1); }
      const waiting = setInterval(() => {
        if (console.log === log) return;
        clearInterval(waiting);
        for (let i = 0; i < 100; i++) console.log(new Job());
        setInterval(() => console.log === log && log('restored', isMainThread), 50);
      }, 20);
      if (isMainThread) new Worker(__filename);
      else log('up');`,
  });
  const flags = ['--inspect-port=0', '--max-old-space-size=64'];
  const program = launch([process.execPath, ...flags, 'main.js'], { cwd });
  await program.prints(/up/);
  const pid = `${program.child.pid}`;
  expect((await heatline(['attach', '--pid', pid, '--duration', '1'], { cwd })).status).toBe(0);
  await program.prints(/restored true/);
  await program.prints(/restored false/);
});

test.skipIf(isWindows)('a process that is not Node.js gets no signal', async () => {
  const pid = launch(['sleep', '30']).child.pid!;
  const { status, stderr } = await heatline(['attach', '--pid', `${pid}`]);
  expect([status, isRunning(pid)]).toEqual([2, true]);
  expect(stderr).toContain(`There is no Node.js process ${pid}`);
});

test("a port that is not an inspector's is named", async () => {
  const server = createServer((_, response) => response.end('[]')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  for (const target of [`--port=${port}`, `--url=ws://127.0.0.1:${port}/x`]) {
    const { status, stderr } = await heatline(['attach', target]);
    expect(status).toBe(2);
    expect(stderr).toContain('No Node.js inspector answers at');
  }
  server.close();
});

test.skipIf(isWindows)(
  'a program that ends on SIGUSR1 is told apart from a taken port',
  async () => {
    const cwd = project({
      'server.js': `process.on('SIGUSR1', () => process.exit()); setTimeout(() => {}, ${LONG}); console.log('up');`,
    });
    const server = launch([process.execPath, '--inspect-port=0', 'server.js'], { cwd });
    await server.prints(/up/);
    const { stderr } = await heatline(['attach', '--pid', `${server.child.pid}`], { cwd });
    expect(stderr).toContain('ended after SIGUSR1');
  },
);
