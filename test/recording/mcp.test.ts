import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../src/record/processes/process-list';
import { CLI, scratchFolder } from '../support/cli';

const SLOW_LINE = 'const unique = words.filter((word, at) => words.indexOf(word) === at);';
const MENDED_LINE = 'const unique = [...new Set(words)];';
const PROGRAM = `const words = Array.from({ length: 14000 }, (_, at) => 'word ' + at);
${SLOW_LINE}
console.log('{"jsonrpc":"2.0","id":1,"result":{}}', unique.length);
`;
const SERVER = `require('fs').writeFileSync('pid', String(process.pid));
setInterval(() => {}, 100);`;

async function connect() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'app.js'), PROGRAM);
  writeFileSync(join(cwd, 'server.js'), SERVER);
  const runs = scratchFolder();
  const client = new Client({ name: 'test', version: '1' });
  const protocolErrors: Error[] = [];
  client.onerror = (error) => protocolErrors.push(error);
  const args = [CLI, 'mcp', '--runs', runs];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
  onTestFinished(() => client.close());

  async function call(name: string, input: object, options = {}) {
    const answer = await client.callTool({ name, arguments: { ...input } }, undefined, options);
    return { text: answer.content[0].text as string, isError: answer.isError ?? false };
  }
  async function serverPid() {
    const read = () => (existsSync(join(cwd, 'pid')) ? readFileSync(join(cwd, 'pid'), 'utf8') : '');
    await expect.poll(read, { timeout: 30_000 }).not.toBe('');
    return Number(read());
  }
  return { client, call, serverPid, cwd, runs, protocolErrors };
}

test('an agent records a program, finds its costly line, mends it and proves the gain', async () => {
  const { call, cwd, protocolErrors } = await connect();
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) => execFileSync('git', [...identity, ...args], { cwd });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message', 'First');

  const recorded = await call('record', { command: [process.execPath, 'app.js'] });
  expect(recorded.text).toContain('> {"jsonrpc"');
  expect(recorded.text).toMatch(/Your costliest lines:\n +\d+% +app\.js:2 /);
  const run = /^Saved (.*)/.exec(recorded.text)![1];

  const explained = await call('explain', { run });
  expect(explained.text).toContain(SLOW_LINE);
  expect(recorded.text).toContain(explained.text);

  const annotated = await call('annotate', { run, file: 'app.js', lineCount: 1 });
  expect(annotated.text).toMatch(/lines 2 to 2 of 3[^]*\d+%.* 2 │ const unique/);

  const page = (offset: number) => call('query', { run, view: 'tree', limit: 1, offset });
  expect((await page(0)).text).toContain('offset 1 gives the next');
  expect((await page(1)).text).not.toEqual((await page(0)).text);

  writeFileSync(join(cwd, 'app.js'), PROGRAM.replace(SLOW_LINE, MENDED_LINE));
  const steps: string[] = [];
  const options = { onprogress: ({ message }) => steps.push(message), timeout: 110_000 };
  const compared = await call('compare', { command: [process.execPath, 'app.js'] }, options);
  expect(compared.text).toMatch(/^Faster/);
  expect(steps).not.toEqual([]);
  expect(protocolErrors).toEqual([]);
});

test('only the tools that run a command are marked so', async () => {
  const { tools } = await (await connect()).client.listTools();
  const running = tools.filter(({ annotations }) => !annotations?.readOnlyHint);
  expect(running.map(({ name }) => name)).toEqual(['record', 'compare']);
  expect(running.every(({ annotations }) => annotations?.destructiveHint)).toBe(true);
});

test('bad input gets a sentence, and leaves no folder', async () => {
  const { call, runs } = await connect();
  expect(await call('explain', { run: 'nothing.heatline' })).toEqual({
    isError: true,
    text: expect.stringContaining('nothing.heatline'),
  });
  expect(await call('record', { command: ['no-such-program'] })).toEqual({
    isError: true,
    text: expect.stringContaining('no-such-program'),
  });
  expect(readdirSync(runs)).toEqual([]);
});

test('a server is stopped when its time is up, with progress meanwhile', async () => {
  const { call } = await connect();
  const steps: string[] = [];
  const onprogress = ({ message }) => steps.push(message);
  const input = { command: [process.execPath, 'server.js'], stopAfterSeconds: 2.5 };
  expect((await call('record', input, { onprogress })).text).toContain('was stopped after 2.5 s');
  expect(steps).toContain('Recording');
});

test.each(['cancels', 'leaves'])('nothing keeps running when the client %s', async (way) => {
  const { client, call, serverPid } = await connect();
  const cancel = new AbortController();
  const input = { command: [process.execPath, 'server.js'] };
  const refused = expect(call('record', input, { signal: cancel.signal })).rejects.toThrow();
  const pid = await serverPid();
  await (way === 'cancels' ? cancel.abort() : client.close());
  await refused;
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
});
