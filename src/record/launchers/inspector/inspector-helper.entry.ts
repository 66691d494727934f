// A thread inside the recorded process. V8 serves its inspector messages by interrupt, so it
// goes on saving samples while the program spins.
import { Session } from 'node:inspector';
import { BroadcastChannel, parentPort, threadId, workerData } from 'node:worker_threads';
import { isPreloadUrl } from '../../../formats/recording/preload-files';
import { SessionConnection } from '../../session/connection';
import { NOTICE_CHANNEL, HelperState } from './helper-protocol';
import type { Notice, HelperData } from './helper-protocol';
import { JournalWriter } from '../../session/journal-writer';
import { ProcessRecorder } from '../../session/process-recorder';
import { THROUGH_PRELOAD } from '../../session/thread-access';

const { folder, facts, refusal, state, ...settings } = workerData as HelperData;
const journal = new JournalWriter(folder, facts);

function announce(newState: HelperState): void {
  Atomics.store(state, 0, newState);
  Atomics.notify(state, 0);
}

async function record(session: Session): Promise<void> {
  if (refusal) {
    journal.write({ type: 'warning', sentence: refusal });
    return journal.end();
  }
  const recorder = new ProcessRecorder(new SessionConnection(session), {
    journal,
    ...settings,
    isHeatlineUrl: isPreloadUrl,
    access: THROUGH_PRELOAD,
    helperThread: threadId,
    holdsWorkers: true,
  });
  // The channel stays open after the recording has ended. A thread waits for the answer to each
  // notice, and without one it would be held up until its time limit.
  new BroadcastChannel(NOTICE_CHANNEL).onmessage = ({ data }: { data: unknown }) => {
    const { thread, use, answered } = data as Notice;
    void recorder.noteOwnUse(thread, use).then(() => {
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
  };
  // The only message is that the process is about to end.
  parentPort?.on('message', () => recorder.finish());
  await recorder.start();
  announce(HelperState.Recording);
  await recorder.finished;
}

const session = new Session();

function leave(): void {
  session.disconnect();
  announce(HelperState.Finished);
}

// However this thread ends, the program must not be left waiting for it.
process.on('exit', leave);
process.on('uncaughtExceptionMonitor', (error) => {
  const sentence = `The recording of ${facts.name} failed (${error.message}), so its samples end early; record again, or use the precise collector.`;
  journal.write({ type: 'warning', sentence });
});
session.connectToMainThread();
// After `leave`, this thread idles until the process ends. It must not exit: the main thread answers
// the disconnection, and Node aborts if that answer meets a thread that is shutting down.
void record(session).finally(leave);
