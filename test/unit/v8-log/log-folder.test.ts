import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  DISK_FULL_WARNING,
  PreciseFolderReader,
} from '../../../src/formats/recording/precise-folder-reader';
import { THREAD_MARK_PREFIX } from '../../../src/formats/v8-log/folder/thread-mark';
import { scratchFolder } from '../../support/cli';
import { bytesOf, NODE_24, script } from './support';

/** More than is read at once. */
const MANY_BYTES = 5 << 20;

function longLog(isStarter: boolean) {
  const mark = {
    name: 'main',
    process: 'node',
    pid: 42,
    monotonicTime: 0,
    isStarter,
    nodeVersion: 'v24.0.0',
    nodeFlags: [],
  };
  return bytesOf([
    NODE_24,
    script(1, THREAD_MARK_PREFIX + JSON.stringify(mark), ''),
    script(2, '/npm/cli.js', 'x'.repeat(MANY_BYTES)),
  ]);
}

async function warningsOf(log: Buffer) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'isolate-0x1-42-1000.log'), log);
  return (await new PreciseFolderReader(folder, ['time']).readToEnd({})).warnings;
}

test("a package manager's long log, which is left unread, is no sign of a full disk", async () => {
  expect(await warningsOf(longLog(true))).not.toContain(DISK_FULL_WARNING);
});

test("a program's log that ends within a record, at a block's end, is one", async () => {
  expect(await warningsOf(longLog(false).subarray(0, MANY_BYTES))).toContain(DISK_FULL_WARNING);
});
