import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { listeningPorts } from '../../../src/record/attach/listening-ports';
import { isRunning } from '../../../src/record/processes/process-list';
import { CLI, heatline } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { LONG, eventually, isWindows, launch, msIn, project, threadsWith } from './support';

// Every process and port here is the test's own: no inspector is left on its default port.
const SERVER = `
  const { Worker, isMainThread } = require('node:worker_threads');
  setInterval(() => work(isMainThread ? 'serving' : 'inWorker', 10), 20);
  setTimeout(process.exit, ${LONG});
  if (isMainThread) new Worker(__filename);
  else console.log('up');`;

async function startServer(node: string, flag: string) {
  const cwd = project({ 'server.js': SERVER });
  const server = launch([node, flag, 'server.js'], { cwd });
  await server.prints(/up/);
  return { ...server, pid: server.child.pid!, run: join(cwd, 'run.heatline') };
}

describe.each(NODES)('on Node $major', ({ path: node }) => {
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
        new Worker('./short.js').on('exit', () => { idler.unref(); work('lastWork', 80); });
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
