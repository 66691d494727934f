// A thread inside the recorded process. V8 serves its inspector messages by interrupt, so it
// goes on saving samples while the program spins.
import { Session } from 'node:inspector';
import { BroadcastChannel, parentPort, threadId, workerData } from 'node:worker_threads';
import { RENEWAL_CHANNEL } from './anchor';
import { SessionConnection } from './connection';
import { HelperState, PRELOAD_FILE, type HelperData } from './helper-protocol';
import { JournalWriter } from './journal-writer';
import { ProcessRecorder } from './process-recorder';

const { folder, intervalMicroseconds, facts, state } = workerData as HelperData;

function announce(newState: HelperState): void {
  Atomics.store(state, 0, newState);
  Atomics.notify(state, 0);
}

async function record(session: Session): Promise<void> {
  const renewals = new BroadcastChannel(RENEWAL_CHANNEL);
  const recorder = new ProcessRecorder(new SessionConnection(session), {
    journal: new JournalWriter(folder, facts),
    intervalMicroseconds,
    isOwnUrl: (url) => url.endsWith(PRELOAD_FILE),
    helperThread: threadId,
    holdsWorkers: true,
    renewAnchor: (thread) => renewals.postMessage(thread),
  });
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
session.connectToMainThread();
// It then idles until the process ends. The main thread answers the disconnection, and Node aborts
// if that answer meets a thread that is shutting down.
void record(session).finally(leave);
