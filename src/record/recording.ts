import { basename, resolve } from 'node:path';
import { InputError } from '../model/input-error';
import type { Progress } from '../model/progress';
import {
  DEFAULT_INTERVAL_MICROSECONDS,
  type Collection,
  type CollectorName,
  type CollectorOptions,
  type Invocation,
} from './collector';
import { COLLECTORS } from './collectors';
import { Program, type OutputListener } from './program';
import {
  createRecordingFolder,
  removeRecordingFolder,
  saveRun,
  type RecordingFolder,
} from './recording-folder';
import { checkStartable, explainEarlyFailure, explainMissingScript } from './start-checks';

/** `signal` cancels the preparation only. Once the program runs, use `stop`. */
export interface RecordingRequest extends Invocation, Progress {
  collector?: CollectorName;
  options?: Partial<CollectorOptions>;
  /** The run's file. Its folder is created if need be. */
  output: string;
  title?: string;
  /** Takes the program's output. Without it, the program shares this process's terminal. */
  onOutput?: OutputListener;
}

export interface Recording {
  /** `openRecording` reads it for live heat. It is gone once the run is saved. */
  folder: string;
  pid?: number;
  /**
   * Saves the last samples, then interrupts the program and its children as Ctrl-C would. Those
   * that still run after a few seconds, or at a later call, are killed.
   * `received` is the signal that asked this process to stop; the program gets the same, once.
   */
  stop(received?: NodeJS.Signals): void;
  /** Settles when the program has ended and the run is saved. Only a bug rejects it. */
  result: Promise<RecordingResult>;
}

export interface RecordingResult {
  /** The program's, or 128 plus the number of the signal that ended it. */
  exitCode: number;
  stopped: boolean;
  /** The run's file. If there is none, `problem` says why. */
  output?: string;
  /** One sentence for the user: the program failed at its start, or no run could be saved. */
  problem?: string;
  warnings: string[];
}

/** Throws an `InputError` if the program cannot be started under the collector. */
export async function startRecording(request: RecordingRequest): Promise<Recording> {
  const { command, env, collector = 'inspector', onProgress, signal } = request;
  const invocation = { command, cwd: resolve(request.cwd), env };
  const output = resolve(request.output);
  const intervalMicroseconds =
    request.options?.intervalMicroseconds ?? DEFAULT_INTERVAL_MICROSECONDS;
  checkStartable(invocation);
  const folder = await createRecordingFolder(output, {
    title: request.title ?? [basename(command[0]), ...command.slice(1)].join(' '),
    collector,
    command,
    cwd: invocation.cwd,
    platform: process.platform,
    intervalMicroseconds,
  });
  try {
    const collection = await COLLECTORS[collector].prepare({
      program: invocation,
      options: { ...request.options, intervalMicroseconds },
      folder: folder.path,
      output,
      onProgress,
      signal,
    });
    signal?.throwIfAborted();
    const program = await Program.start(collection, request.onOutput);
    return {
      folder: folder.path,
      pid: program.pid,
      stop: (received) => program.stop(received),
      result: finish({ invocation, folder, collection, program }, { onProgress }),
    };
  } catch (error) {
    await removeRecordingFolder(folder.path);
    throw error;
  }
}

interface StartedRecording {
  invocation: Invocation;
  folder: RecordingFolder;
  collection: Collection;
  program: Program;
}

async function finish(started: StartedRecording, progress: Progress): Promise<RecordingResult> {
  const { invocation, folder, collection, program } = started;
  const exitCode = await program.exitCode;
  const ending = { exitCode, stopped: program.wasStopped, warnings: [] };
  const failed = exitCode !== 0 && !program.wasStopped;

  const missingScript = failed ? explainMissingScript(invocation) : undefined;
  if (missingScript) {
    await removeRecordingFolder(folder.path);
    return { ...ending, problem: missingScript };
  }
  try {
    const profile = await collection.collect(progress);
    await saveRun(folder, { ...profile, run: { ...profile.run, exitCode } });
    const problem = failed ? explainEarlyFailure(exitCode, profile) : undefined;
    return { ...ending, output: folder.manifest.output, problem, warnings: profile.warnings };
  } catch (error) {
    if (error instanceof InputError) {
      return { ...ending, problem: error.message };
    }
    throw error;
  }
}
