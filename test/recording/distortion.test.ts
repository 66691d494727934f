import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { heatline, record, WORKLOADS } from '../support/cli';
import { NODES } from '../support/nodes';
import { lacks } from '../support/tools';
import { LONG, project, recorderWith, tmpEnv } from './recorder/support';

const [NODE_24] = NODES.filter(({ major }) => major === 24);

async function warningsOf(collector: string, kind: string, node = process.execPath) {
  const command = [node, join(WORKLOADS, 'kinds', `${kind}.js`)];
  return (await readProfile([await record(command, ['--collector', collector])])).warnings;
}

test.skipIf(process.platform === 'win32')('only much compiling is said to be slowed', async () => {
  expect(await warningsOf('precise', 'eval')).toEqual([
    expect.stringContaining('compiles much code'),
  ]);
  expect(await warningsOf('precise', 'webassembly')).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a recovered run says so too', async () => {
  const program = join(WORKLOADS, 'kinds', 'eval.js');
  const command = [process.execPath, '-r', program, '--eval', `setTimeout(() => {}, ${LONG})`];
  const recording = recorderWith('precise').startRecord(project({}), command);
  await recording.prints(/\d/);
  recording.child.kill('SIGKILL');
  await recording.ended;
  await heatline(['recover'], { env: tmpEnv(recording.temporary) });
  expect((await readProfile([recording.run])).warnings.join()).toContain('compiles much code');
});

test.skipIf(lacks('perf'))('perf, which has no VM states, notices much compiling too', async () => {
  expect((await warningsOf('perf', 'eval')).join()).toContain('compiles much code');
});

test.skipIf(process.platform === 'win32' || !NODE_24)(
  'a server that is still warming up is said to lack Maglev',
  async () => {
    const warnings = await warningsOf('precise', 'http', NODE_24.path);
    expect(warnings.join()).toContain('Much of this run was interpreted');
  },
);
