import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { report, ROOT, scratchFolder, start } from '../support/cli';
import { AdapterClient } from '../support/debug-client';
import { NODES } from '../support/nodes';
import { lacks } from '../support/tools';

const PATIENT = { timeout: 30_000 };
const SPIN = `function spin(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }\n`;
const FOR_EVER = `${SPIN}spin(100); console.log('pid', process.pid); setInterval(() => spin(5), 20);`;

function project(files: Record<string, string>) {
  const cwd = scratchFolder('heatline test ');
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(cwd, name), text);
  }
  return cwd;
}

async function functionNames(run: string) {
  return (await report(run, 'functions')).rows.map(({ name }) => name);
}

async function printedPid(printed: { stdout: string }) {
  await expect.poll(() => printed.stdout, PATIENT).toMatch(/pid \d+\n/);
  return Number(/\d+/.exec(printed.stdout)[0]);
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('launch', () => {
  test('passes arguments, folder, environment and port, relays output and saves the run', async () => {
    const cwd = project({
      'app.js': `${SPIN}spin(100);
        const { GREETING, PORT, HOME, ELECTRON_RUN_AS_NODE } = process.env;
        const seen = { args: process.argv.slice(2), cwd: process.cwd() };
        console.log(JSON.stringify({ ...seen, GREETING, PORT, HOME, ELECTRON_RUN_AS_NODE }));
        console.error('a complaint');`,
    });
    const client = new AdapterClient();
    const args = ['two words', '$HOME'];
    const env = { GREETING: 'hello', HOME: null };
    const outcome = await client.runToEnd({ program: 'app.js', cwd, args, env, port: '8123' });

    expect(outcome).toEqual({ exitCode: 0, stopped: false });
    expect(JSON.parse(client.printed.stdout)).toEqual({
      args,
      cwd,
      GREETING: 'hello',
      PORT: '8123',
    });
    expect(client.printed.stderr).toBe('a complaint\n');
    expect(await functionNames(client.runPath())).toContain('spin');
    expect(existsSync(client.starts[0].folder)).toBe(false);
  });

  test('runs an npm script with its arguments, under the chosen Node', async () => {
    const node = NODES.at(-1);
    const cwd = project({
      'package.json': '{ "scripts": { "go": "node app.js" } }',
      'app.js': 'console.log("ran", process.argv[2], parseInt(process.versions.node));',
    });
    const client = new AdapterClient();
    await client.runToEnd({ script: 'go', args: ['--fast'], cwd, runtimeExecutable: node.path });
    expect(client.printed.stdout).toContain(`ran --fast ${node.major}`);
  });

  test('repeats a run, and ends the series at the first failure', async () => {
    const cwd = project({
      'app.js': `const fs = require('fs');
        fs.appendFileSync('count', 'x');
        process.exitCode = fs.statSync('count').size === 3 ? 1 : 0;`,
    });
    const twice = new AdapterClient();
    await twice.runToEnd({ program: 'app.js', cwd, repeat: 2 });
    expect(readdirSync(twice.runsFolder)).toEqual(['1.heatline', '2.heatline']);

    const failing = new AdapterClient();
    expect(await failing.runToEnd({ program: 'app.js', cwd, repeat: 5 })).toMatchObject({
      exitCode: 1,
    });
    expect(failing.starts).toHaveLength(1);
  });

  test.for(['auto', 'inspector', 'perf'])(
    '%s keeps the run of a program that ends before its first sample',
    async (collector, { skip }) => {
      skip(collector === 'perf' && lacks('perf'));
      const client = new AdapterClient();
      const cwd = project({ 'app.js': '' });
      const outcome = await client.runToEnd({ program: 'app.js', cwd, collector, interval: 5e5 });
      expect(outcome).toEqual({ exitCode: 0, stopped: false });
      expect(await readProfile([client.runPath()])).toMatchObject({
        threads: [{ process: 'app.js' }],
        warnings: [],
      });
    },
  );

  test('says that breakpoints will not be hit', async () => {
    const client = new AdapterClient();
    const request = { source: { path: 'app.js' }, breakpoints: [{ line: 1 }] };
    expect((await client.setBreakpointsRequest(request)).body.breakpoints).toEqual([
      { verified: false, message: expect.stringContaining('does not pause') },
    ]);
  });
});

describe('a TypeScript program', () => {
  const files = { 'app.ts': 'const answer: number = 42;\nconsole.log(answer);\n' };
  const stripsTypes = NODES.find(({ major }) => major >= 22);
  const cannotStrip = NODES.find(({ major }) => major === 20);

  test.each(['tsx', 'ts-node'])("runs under the project's %s", async (tool) => {
    const cwd = project({
      ...files,
      'tsconfig.json': '{ "compilerOptions": { "module": "node16", "target": "es2022" } }',
    });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(join(ROOT, 'node_modules', tool), join(cwd, 'node_modules', tool), 'junction');
    const client = new AdapterClient();
    await client.runToEnd({ program: 'app.ts', cwd });
    expect(client.printed.stdout, client.printed.stderr).toBe('42\n');
  });

  test.skipIf(!stripsTypes)('runs on a Node that strips types', async () => {
    const client = new AdapterClient();
    await client.runToEnd({
      program: 'app.ts',
      cwd: project(files),
      runtimeExecutable: stripsTypes.path,
    });
    expect(client.printed.stdout).toBe('42\n');
  });

  test.skipIf(!cannotStrip)('is refused with the ways out where nothing can run it', async () => {
    const attributes = {
      program: 'app.ts',
      cwd: project(files),
      runtimeExecutable: cannotStrip.path,
    };
    await expect(new AdapterClient().begin(attributes)).rejects.toThrow(/install tsx.*22\.6/);
  });
});

// On Windows the recorder dies with the adapter, and its run is recovered instead.
describe.skipIf(process.platform === 'win32')('stopping', () => {
  test.for([
    ['a terminate request', (client) => client.terminateRequest()],
    ['a disconnect request', (client) => client.disconnectRequest()],
    ['the death of the adapter', (client) => client.adapter.kill('SIGKILL')],
  ])('%s ends the program and saves the run', async ([, stop]) => {
    const client = new AdapterClient();
    await client.begin({ program: 'app.js', cwd: project({ 'app.js': FOR_EVER }), repeat: 3 });
    const pid = await printedPid(client.printed);
    await stop(client);

    await expect.poll(() => isRunning(client.starts[0].recorderPid), PATIENT).toBe(false);
    expect(isRunning(pid)).toBe(false);
    expect(readdirSync(client.runsFolder)).toEqual(['1.heatline']);
    expect(await functionNames(client.runPath())).toContain('spin');
  });

  test('the death of the recorder is reported, and leaves the recording to recover', async () => {
    const client = new AdapterClient();
    await client.begin({ program: 'app.js', cwd: project({ 'app.js': FOR_EVER }) });
    const pid = await printedPid(client.printed);
    process.kill(client.starts[0].recorderPid, 'SIGKILL');

    expect((await client.outcome).problem).toMatch(/ended before it could save/);
    await expect.poll(() => isRunning(pid), PATIENT).toBe(false);
    expect(existsSync(client.starts[0].folder)).toBe(true);
  });
});

describe('failures', () => {
  test.for([
    [{}, /nothing to run/],
    [{ program: 'app.js', script: 'start' }, /either "program" or "script"/],
    [{ program: 'app.js', args: 'a b' }, /"args" .* must be a list of strings/],
    [{ program: 'app.js', interval: 0 }, /"interval" .* whole number from 10 to/],
    [{ program: 'app.js', collector: 'fast' }, /one of auto, inspector, precise, perf, vtune/],
    [{ program: 'app.js', events: ['cycles'] }, /only by perf/],
    [{ program: 'app.js', cwd: '/no/such/folder' }, /working folder .* does not exist/],
    [{ program: 'app.js', runtimeExecutable: '/no/such/node' }, /Node.js was not found/],
  ])('%j is refused in one sentence', async ([attributes, sentence]) => {
    const client = new AdapterClient();
    await expect(client.begin(attributes)).rejects.toThrow(sentence);
    expect(await client.outcome).toEqual({
      stopped: false,
      problem: expect.stringMatching(sentence),
      code: 'runtimeExecutable' in attributes ? 'unusable-node' : undefined,
    });
  });

  test('a missing script is named', async () => {
    const outcome = await new AdapterClient().runToEnd({ program: 'gone.js', cwd: project({}) });
    expect(outcome.problem).toMatch(/gone\.js does not exist/);
  });

  test('a crash at the start comes with its error', async () => {
    const cwd = project({ 'app.js': 'require("left-out");' });
    expect(await new AdapterClient().runToEnd({ program: 'app.js', cwd })).toMatchObject({
      exitCode: 1,
      errorLine: "Error: Cannot find module 'left-out'",
    });
  });

  test('a collector that cannot run is told apart from a program that cannot', async () => {
    const client = new AdapterClient();
    const cwd = project({ 'app.js': '' });
    const attributes = {
      program: 'app.js',
      cwd,
      collector: 'vtune',
      vtunePath: join(cwd, 'vtune'),
    };
    await expect(client.begin(attributes)).rejects.toThrow(/vtune/i);
    expect(await client.outcome).toMatchObject({ code: 'no-vtune' });
  });
});

test('attach records a running process and leaves it running', async () => {
  const cwd = project({ 'app.js': FOR_EVER });
  const { child, output } = start([process.execPath, '--inspect=127.0.0.1:0', 'app.js'], { cwd });
  onTestFinished(() => void child.kill());
  await printedPid(output);
  const port = Number(/127\.0\.0\.1:(\d+)/.exec(output.stderr)[1]);

  const client = new AdapterClient();
  await client.begin({ port }, 'attach');
  await expect.poll(() => functionNames(client.starts[0].folder), PATIENT).toContain('spin');
  await client.customRequest('heatlineStop');
  await client.terminated;

  expect(await functionNames(client.runPath())).toContain('spin');
  expect(child.exitCode ?? child.signalCode).toBe(null);
});
