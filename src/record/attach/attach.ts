import { resolve } from 'node:path';
import { JournalFolderReader } from '../../formats/recording/journal-folder-reader';
import { InputError } from '../../model/input-error';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../collector';
import { JournalWriter } from '../inspector/journal-writer';
import { MAIN_THREAD, ProcessRecorder } from '../inspector/process-recorder';
import type { Recording, RecordingResult } from '../recording';
import { createRecordingFolder, saveRun, type RecordingFolder } from '../recording-folder';
import { defaultRunPath } from '../run-names';
import { findInspector, type AttachTarget } from './inspector-address';
import { RemoteProcess, type RemoteFacts } from './remote-process';

export type { AttachTarget };

/** How long Stop waits for the last samples of a process that has gone quiet. */
const LAST_SAMPLES_MS = 10_000;

export interface AttachRequest {
  target: AttachTarget;
  /** The run's file. Without it, one named after the program, in the current folder. */
  output?: string;
  title?: string;
  intervalMicroseconds?: number;
}

/** Records a process that is already running. Stopping leaves it running. */
export async function startAttaching(request: AttachRequest): Promise<Recording> {
  const remote = await RemoteProcess.connect(await findInspector(request.target));
  const { intervalMicroseconds = DEFAULT_INTERVAL_MICROSECONDS } = request;
  try {
    remote.release(intervalMicroseconds);
    const facts = await remote.facts();
    const folder = await createRecordingFolder(
      resolve(request.output ?? defaultRunPath([facts.name])),
      {
        title: request.title ?? `${facts.name} (process ${facts.pid})`,
        collector: 'inspector',
        cwd: facts.cwd,
        platform: facts.platform,
        intervalMicroseconds,
      },
    );
    return await record(remote, facts, folder);
  } catch (error) {
    await remote.detach();
    throw error;
  }
}

async function record(
  remote: RemoteProcess,
  facts: RemoteFacts,
  folder: RecordingFolder,
): Promise<Recording> {
  const recorder = new ProcessRecorder(remote.connection, {
    journal: new JournalWriter(folder.path, facts),
    intervalMicroseconds: folder.manifest.run.intervalMicroseconds,
    holdsWorkers: false,
    isOwnUrl: () => false,
    renewAnchor: (thread) => void (thread === MAIN_THREAD && remote.renewAnchor()),
  });
  void remote.closed.then(() => recorder.abandon());
  // If the process has just gone, `abandon` ends the recording.
  await recorder.start().catch(() => undefined);
  void remote.exiting.then(() => recorder.finish());
  await remote.renewAnchor();

  let stopped = false;
  return {
    folder: folder.path,
    pid: facts.pid,
    stop() {
      stopped = true;
      recorder.finish();
      setTimeout(() => remote.disconnect(), LAST_SAMPLES_MS).unref();
    },
    result: recorder.finished.then(async () => {
      await remote.detach();
      return { exitCode: 0, stopped, ...(await save(folder)) };
    }),
  };
}

async function save(
  folder: RecordingFolder,
): Promise<Pick<RecordingResult, 'output' | 'problem' | 'warnings'>> {
  const profile = await new JournalFolderReader(folder.path).read();
  try {
    await saveRun(folder, profile);
    return { output: folder.manifest.output, warnings: profile.warnings };
  } catch (error) {
    if (error instanceof InputError) {
      return { problem: error.message, warnings: [] };
    }
    throw error;
  }
}
