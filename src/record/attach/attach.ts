import { resolve } from 'node:path';
import type { MeasureName } from '../../catalog/measures';
import { JournalFolderReader } from '../../formats/recording/journal-folder-reader';
import { InputError } from '../../model/input-error';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../launchers/launcher';
import { JournalWriter } from '../session/journal-writer';
import { ProcessRecorder } from '../session/process-recorder';
import { checkedMeasures, type Recording, type RecordingResult } from '../recording';
import { createRecordingFolder, saveRun, type RecordingFolder } from '../saving/recording-folder';
import { defaultRunPath } from '../saving/run-names';
import { findInspector, type AttachTarget } from './inspector-address';
import { remoteAccess } from './remote-access';
import { RemoteProcess, type RemoteFacts } from './remote-process';

export type { AttachTarget };

/** How long Stop waits for the last samples of a process that has gone quiet. */
const LAST_SAMPLES_MS = 10_000;

const RETAINED_BY_ATTACHING =
  'Only what was allocated after attaching is shown, and a function that V8 had inlined counts as its caller; start the program with Heatline to avoid both.';

export interface AttachRequest {
  target: AttachTarget;
  /** The run's file. Without it, one named after the program, in the current folder. */
  output?: string;
  title?: string;
  /** Without it, time. */
  measures?: MeasureName[];
  intervalMicroseconds?: number;
}

/** Records a process that is already running. Stopping leaves it running. */
export async function startAttaching(request: AttachRequest): Promise<Recording> {
  const measures = checkedMeasures('attach', request.measures);
  const remote = await RemoteProcess.connect(await findInspector(request.target));
  const { intervalMicroseconds = DEFAULT_INTERVAL_MICROSECONDS } = request;
  try {
    await remote.checkCoverage();
    const samplesTime = measures.includes('time');
    remote.release(samplesTime ? intervalMicroseconds : undefined);
    const found = await remote.facts();
    const facts = { ...found, holdsSamples: samplesTime && found.holdsSamples };
    const folder = await createRecordingFolder(
      resolve(request.output ?? defaultRunPath([facts.name])),
      measures,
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
    const leftOpen = await remote.detach();
    throw leftOpen ? new InputError(`${(error as Error).message} ${leftOpen}`) : error;
  }
}

async function record(
  remote: RemoteProcess,
  { startedAt, ...facts }: RemoteFacts,
  folder: RecordingFolder,
): Promise<Recording> {
  const journal = new JournalWriter(folder.path, facts);
  const recorder = new ProcessRecorder(remote.connection, {
    journal,
    intervalMicroseconds: folder.manifest.run.intervalMicroseconds,
    measures: folder.manifest.measures,
    holdsWorkers: false,
    isLate: true,
    isHeatlineUrl: () => false,
    startedAt,
    access: remoteAccess({ wasOpened: remote.address.opened !== undefined }),
  });
  if (folder.manifest.measures.includes('retained')) {
    journal.write({ type: 'warning', sentence: RETAINED_BY_ATTACHING });
  }
  void remote.closed.then(() => recorder.abandon());
  // If the process has just gone, `abandon` ends the recording.
  await recorder.start();
  void remote.exiting.then(() => recorder.finish());
  if (!facts.holdsSamples) {
    await recorder.standInForPreload();
  }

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
      const leftOpen = await remote.detach();
      const saved = await save(folder);
      const warnings = leftOpen ? [...saved.warnings, leftOpen] : saved.warnings;
      return { exitCode: 0, stopped, ...saved, warnings };
    }),
  };
}

async function save(
  folder: RecordingFolder,
): Promise<Pick<RecordingResult, 'output' | 'problem' | 'warnings'>> {
  const profile = await new JournalFolderReader(folder.path, folder.manifest.measures).read();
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
