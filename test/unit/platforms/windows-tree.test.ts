// Real processes, with a stand-in for what PowerShell would say of them.
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as processList from '../../../src/record/processes/process-list';
import { endTree } from '../../../src/record/processes/process-tree';
import { WindowsTree } from '../../../src/record/processes/windows-tree';
import { scratchFolder } from '../../support/cli';

const { isRunning } = processList;

function startProcesses(count: number) {
  return Array.from({ length: count }, () => {
    const child = spawn(process.execPath, ['--eval', 'setTimeout(() => {}, 60_000)']);
    onTestFinished(() => void child.kill());
    return child.pid!;
  });
}

function list(...rows: [pid: number, parentPid: number, startedAt: number][]) {
  vi.spyOn(processList, 'listWindowsProcesses').mockResolvedValue(
    rows.map(([pid, parentPid, startedAt]) => ({
      pid,
      parentPid,
      startedAt,
      executable: '',
      commandLine: '',
    })),
  );
}

function recordingWithOnRoll(pid: number) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'running'));
  writeFileSync(join(folder, 'running', String(pid)), '');
  return folder;
}

test("ends the root's children and an orphaned Node's, and spares an older process", async () => {
  const pids = startProcesses(5);
  const [root, child, orphan, orphansChild, stranger] = pids;
  list(
    [stranger, root, 500],
    [root, 4, 1000],
    [child, root, 1100],
    [orphan, 8, 1200],
    [orphansChild, orphan, 1300],
  );
  await endTree(
    new WindowsTree({ pid: root, startedAt: 1000, folder: recordingWithOnRoll(orphan) }),
  );
  expect(pids.filter(isRunning)).toEqual([stranger]);
});

test("with no list, ends those on the roll, and spares the heir of an ended root's id", async () => {
  const pids = startProcesses(2);
  const [heir, node] = pids;
  list();
  const tree = new WindowsTree({ pid: heir, startedAt: 1000, folder: recordingWithOnRoll(node) });
  tree.rootEnded();
  await endTree(tree);
  expect(pids.filter(isRunning)).toEqual([heir]);
});
