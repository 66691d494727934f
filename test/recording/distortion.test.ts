import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../src/formats/read-profile';
import { WORKLOADS, record } from '../support/cli';

async function warningsOf(kind: string) {
  const command = [process.execPath, join(WORKLOADS, 'kinds', `${kind}.js`)];
  return (await readProfile([await record(command, ['--collector', 'precise'])])).warnings;
}

test.skipIf(process.platform === 'win32')('only much compiling is said to be slowed', async () => {
  expect(await warningsOf('eval')).toEqual([expect.stringContaining('compiles much code')]);
  expect(await warningsOf('webassembly')).toEqual([]);
});
