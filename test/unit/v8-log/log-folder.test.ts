import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  DISK_FULL_WARNING,
  PreciseFolderReader,
} from '../../../src/formats/recording/precise-folder-reader';
import { THREAD_MARK_PREFIX } from '../../../src/formats/v8-log/folder/thread-mark';
import { scratchFolder } from '../../support/cli';
import { bytesOf, NODE_24, script, tick } from './support';

/** More than is read at once. */
const MANY_BYTES = 5 << 20;
/** As Node 24 numbers it. */
const IDLE_STATE = 8;

function markRecord(isStarter = false) {
  const mark = {
    name: 'main',
    process: 'node',
    pid: 42,
    monotonicTime: 0,
    isStarter,
    nodeVersion: 'v24.0.0',
    nodeFlags: [],
  };
  return script(1, THREAD_MARK_PREFIX + JSON.stringify(mark), '');
}

function longLog(isStarter: boolean) {
  const filler = script(2, '/npm/cli.js', 'x'.repeat(MANY_BYTES));
  return bytesOf([NODE_24, markRecord(isStarter), filler]);
}

function read(log: Buffer) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'isolate-0x1-42-1000.log'), log);
  return new PreciseFolderReader(folder, ['time']).readToEnd({});
}

const warningsOf = async (log: Buffer) => (await read(log)).warnings;

test('a wait that begins before the first tick lasts from the start of the program', async () => {
  const ticks = [tick(900, [0x100], IDLE_STATE), tick(901, [0x100]), tick(902, [0x100])];
  const { measurements, warnings } = await read(bytesOf([NODE_24, markRecord(), ...ticks]));
  expect([...measurements[0].tracks[0].samples.values[0]!]).toEqual([900, 1, 1]);
  expect(warnings).toEqual([]);
});

test("a package manager's long log, which is left unread, is no sign of a full disk", async () => {
  expect(await warningsOf(longLog(true))).not.toContain(DISK_FULL_WARNING);
});

test("a program's log that ends within a record, at a block's end, is one", async () => {
  expect(await warningsOf(longLog(false).subarray(0, MANY_BYTES))).toContain(DISK_FULL_WARNING);
});
