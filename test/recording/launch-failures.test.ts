import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { failureCause } from '../../src/debug/failure-cause';
import { report, scratchFolder } from '../support/cli';
import { AdapterClient } from '../support/debug-client';
import { NODES } from '../support/nodes';

const WORK = 'for (const end = Date.now() + 80; Date.now() < end; );';
const LOGS = `console.error(new RangeError('handled')); ${WORK}`;
const DIES = `${LOGS} null.length;`;
const DEATH = "TypeError: Cannot read properties of null (reading 'length')";
const SURVIVES_CHILD = `${WORK} require('child_process').spawnSync('node', ['dies.js']); ${WORK} process.exit(1);`;

async function launch(source: string, attributes: object = { program: 'app.js' }, go = '') {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'app.js'), source);
  writeFileSync(join(cwd, 'dies.js'), DIES);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { go } }));
  mkdirSync(join(cwd, 'data'));
  const client = new AdapterClient();
  const subfolder = 'cwd' in attributes ? String(attributes.cwd) : '';
  const outcome = await client.runToEnd({ ...attributes, cwd: join(cwd, subfolder) });
  return { outcome, run: client.runPath() };
}

describe('the cause of a failure', () => {
  const node24 = NODES.find(({ major }) => major === 24) ?? NODES[0];

  test.for([
    ['an error after a logged one', DIES, DEATH],
    ['a thrown string', `${LOGS} throw 'out of stock';`, "Uncaught 'out of stock'"],
    ['a rejection', `Promise.reject(new URIError('late'));`, 'URIError: late'],
    ['an exit after a logged error', `${LOGS} process.exit(1);`, undefined],
    [
      'an error whose listener exits',
      `process.on('uncaughtException', () => process.exit(3)); ${DIES}`,
      DEATH,
    ],
    [
      'an exit after an error that a listener took',
      `process.on('uncaughtException', () => setTimeout(process.exit, 1, 1)); ${DIES}`,
      undefined,
    ],
  ])('%s', async ([, source, cause]) => {
    const { outcome } = await launch(source, { program: 'app.js', runtimeExecutable: node24.path });
    expect(outcome.exitCode).not.toBe(0);
    expect(outcome.errorLine).toBe(cause);
  });

  test('under npm it is found without the output, which a terminal keeps to itself', async () => {
    const attributes = { script: 'go', collector: 'inspector' };
    const { outcome } = await launch(WORK, attributes, 'node app.js && node dies.js 2> errors.txt');
    expect(outcome.errorLine).toBe(DEATH);
  });

  test('is not the error of a child that the program outlived', async () => {
    const { outcome } = await launch(SURVIVES_CHILD, { script: 'go' }, 'node app.js');
    expect(outcome.exitCode).toBe(1);
    expect(outcome.errorLine).toBeUndefined();
  });

  test('follows from the exit code where there is no output', () => {
    expect(failureCause(127, '')).toMatch(/cannot find/);
    expect(failureCause(137, 'Error: handled')).toMatch(/SIGKILL/);
    expect(failureCause(2, 'Error: user not found')).toBeUndefined();
  });
});

describe('a script that starts no Node saves no run', () => {
  test('if it succeeds', async () => {
    const { outcome, run } = await launch('', { script: 'go' }, 'echo done');
    expect(outcome.problem).toMatch(/^No Node.js process was sampled/);
    expect(existsSync(run)).toBe(false);
  });

  test.skipIf(process.platform === 'win32')('if its command is missing', async () => {
    const { outcome, run } = await launch('', { script: 'go' }, 'no-such-tool build');
    expect(outcome.problem).toContain('exit code 127');
    expect(outcome.errorLine).toMatch(/no-such-tool.*not found/);
    expect(existsSync(run)).toBe(false);
  });
});

test('a working folder that a script cannot have is warned of', async () => {
  const { run } = await launch(WORK, { script: 'go', cwd: 'data' }, 'node app.js');
  expect((await report(run, 'functions')).warnings.join()).toMatch(/ran in .*, not in .*data/);
});
