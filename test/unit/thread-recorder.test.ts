import { expect, test } from 'vitest';
import { JournalFolderReader } from '../../src/formats/recording/journal-folder-reader';
import { TextConnection } from '../../src/record/session/connection';
import { JournalWriter } from '../../src/record/session/journal-writer';
import { runInThread } from '../../src/record/session/run-in-thread';
import { THROUGH_PRELOAD } from '../../src/record/session/thread-access';
import { TimeRecorder } from '../../src/record/probes/time/time-recorder';
import { scratchFolder } from '../support/cli';

/** A stand-in for a thread that fails one method, which a real one cannot be made to do. */
function failingThread(failing: string, message: string) {
  const methods: string[] = [];
  const connection: TextConnection = new TextConnection((text) => {
    const { id, method } = JSON.parse(text);
    methods.push(method);
    const answer = method === failing ? { error: { message } } : { result: { result: {} } };
    connection.receive(JSON.stringify({ id, ...answer }));
  });
  return { connection, methods };
}

async function warningsAfter(connection: TextConnection) {
  const folder = scratchFolder();
  const journal = new JournalWriter(folder, {
    pid: 1,
    name: 'main.js',
    nodeVersion: 'v24.0.0',
    nodeFlags: [],
  });
  const settings = {
    journal,
    intervalMicroseconds: 1000,
    isHeatlineUrl: () => false,
    startedAt: 0,
  };
  const facts = { thread: 0, name: 'main' };
  await new TimeRecorder(connection, facts, { ...settings, access: THROUGH_PRELOAD }).finish();
  await journal.end();
  return (await new JournalFolderReader(folder, ['time']).read()).warnings;
}

test('a chunk that cannot be taken gives a warning, unless the thread has gone', async () => {
  const { connection } = failingThread('Profiler.stop', 'Profile is not found');
  expect(await warningsAfter(connection)).toEqual([
    expect.stringContaining('thread "main" could not be saved (Profile is not found)'),
  ]);
  connection.close();
  expect(await warningsAfter(connection)).toEqual([]);
});

test("a termination that hits Heatline's code is passed on to the program's", async () => {
  const { connection, methods } = failingThread('Runtime.evaluate', 'Execution was terminated');
  await runInThread(connection, '0');
  expect(methods).toEqual(['Runtime.evaluate', 'Runtime.terminateExecution']);
});
