import { basename, dirname, resolve } from 'node:path';
import type { CollectorName, LauncherName } from '../catalog/launchers';
import { measuresFor, whyImpossible, type MeasureName, type Way } from '../catalog/measures';
import { InputError } from '../model/input-error';
import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import { chooseLauncher } from './launchers/choose-launcher';
import {
  DEFAULT_INTERVAL_MICROSECONDS,
  type Collection,
  type RecordingOptions,
  type Invocation,
  type LaunchContext,
} from './launchers/launcher';
import { distortionWarnings } from './logging/distortion';
import { LAUNCHERS } from './launchers/launchers';
import { FolderKeeper } from './saving/folder-keeper';
import { Program, type OutputListener } from './processes/program';
import { readCpuMs } from './reach/cpu-time';
import { findFatalError } from './reach/fatal-errors';
import { UnreachedProcesses } from './reach/unreached';
import {
  createRecordingFolder,
  explainLostFolder,
  removeRecordingFolder,
  saveRun,
  type RecordingFolder,
} from './saving/recording-folder';
import { checkStartable, explainEarlyFailure, explainMissingScript } from './command/start-checks';

/** `signal` cancels the preparation only. Once the program runs, use `stop`. */
export interface RecordingRequest extends Invocation, Progress {
  collector: CollectorName;
  /** Without it, time. */
  measures?: MeasureName[];
  options?: Partial<RecordingOptions>;
  /** The run's file. Its folder is created if need be. */
  output: string;
  title?: string;
  /** Takes the program's output. Without it, the program shares this process's terminal. */
  onOutput?: OutputListener;
  review?: Review;
}

/** Gives the profile to save, or one sentence on why there is no run worth keeping. */
export type Review = (
  profile: Profile,
  ending: Pick<RecordingResult, 'exitCode' | 'stopped'>,
) => Profile | string;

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
  /** The first line of the uncaught error that ended the program. */
  fatalError?: string;
  warnings: string[];
  /** Why all or part of the run was recorded by the inspector, which was not asked for. */
  fallbackReason?: string;
}

/** Throws an `InputError` if the program cannot be started under the collector. */
export async function startRecording(request: RecordingRequest): Promise<Recording> {
  const { command, env, onProgress, signal, review } = request;
  const invocation = { command, cwd: resolve(request.cwd), env };
  const output = resolve(request.output);
  const intervalMicroseconds =
    request.options?.intervalMicroseconds ?? DEFAULT_INTERVAL_MICROSECONDS;
  const measures = checkedMeasures(request.collector, request.measures);
  checkStartable(invocation);
  const missingScript = explainMissingScript(invocation);
  // Time that is only sampled beside another measure must not slow that one down.
  const askedFor = request.measures?.length ? request.measures : measures;
  const { launcher, fallbackReason } = chooseLauncher(request.collector, askedFor, invocation);
  const folder = await createRecordingFolder(output, measures, {
    title: request.title ?? [basename(command[0]), ...command.slice(1)].join(' '),
    collector: launcher,
    fallbackReason,
    command,
    cwd: invocation.cwd,
    platform: process.platform,
    intervalMicroseconds,
  });
  try {
    const collection = await prepare(launcher, {
      program: invocation,
      options: { ...request.options, intervalMicroseconds },
      measures,
      isAuto: request.collector === 'auto',
      folder: folder.path,
      output,
      onProgress,
      signal,
    });
    signal?.throwIfAborted();
    const program = await Program.start(collection, folder.path, request.onOutput);
    return {
      folder: folder.path,
      pid: program.pid,
      stop: (received) => program.stop(received),
      result: finish({ folder, collection, program, missingScript, review }, { onProgress }),
    };
  } catch (error) {
    await removeRecordingFolder(folder.path);
    throw explainFullDisk(error, folder.path) ?? error;
  }
}

/** What will be measured. Throws an `InputError` if that cannot be done in this way. */
export function checkedMeasures(way: Way, wanted: MeasureName[] | undefined): MeasureName[] {
  const refusal = whyImpossible(way, wanted);
  if (refusal) {
    throw new InputError(refusal);
  }
  return measuresFor(wanted);
}

/** Unless a launcher's refusal has a code of its own, it means that another launcher may work. */
async function prepare(launcher: LauncherName, context: LaunchContext): Promise<Collection> {
  try {
    return await LAUNCHERS[launcher].prepare(context);
  } catch (error) {
    const isUncoded = error instanceof InputError && error.code === undefined;
    throw isUncoded ? new InputError(error.message, 'unusable-collector') : error;
  }
}

/** A launcher writes small files as it prepares, for which there may be no room. */
function explainFullDisk(error: unknown, folder: string): InputError | undefined {
  const { code } = (error ?? {}) as NodeJS.ErrnoException;
  return code === 'ENOSPC' || code === 'EDQUOT'
    ? new InputError(
        `There is no room to record in ${dirname(folder)}; free some space there, or set TMPDIR (TEMP on Windows) to another folder.`,
      )
    : undefined;
}

interface StartedRecording {
  folder: RecordingFolder;
  collection: Collection;
  program: Program;
  /** Says so if the script was not there at the start. It counts only if the program then fails. */
  missingScript: string | undefined;
  review: Review | undefined;
}

async function finish(started: StartedRecording, progress: Progress): Promise<RecordingResult> {
  const { folder, collection, program, missingScript, review } = started;
  const keeper = new FolderKeeper(folder);
  const unreached = new UnreachedProcesses(folder.path, program.pid, collection.wrapsProgram);
  const exitCode = await program.exitCode;
  unreached.stop();
  const folderWarnings = await keeper.release();
  const ending = { exitCode, stopped: program.wasStopped, warnings: [] };
  const failed = exitCode !== 0 && !program.wasStopped;

  if (failed && missingScript) {
    await removeRecordingFolder(folder.path);
    return { ...ending, problem: missingScript };
  }
  try {
    const profile = await collection.collect(progress);
    const warnings = [...folderWarnings, ...profile.warnings, ...unreached.warningsFor(profile)];
    const { pid } = program;
    const fatalError = failed ? findFatalError(folder.path, { pid, exitCode }, profile) : undefined;
    const cutShort = profile.run.cutShort ?? (ending.stopped ? 'stopped' : undefined);
    const facts = { exitCode, cutShort, cpuMs: readCpuMs(folder.path, profile) };
    const whole: Profile = { ...profile, warnings, run: { ...profile.run, ...facts } };
    const reviewed = review?.(whole, ending) ?? whole;
    if (typeof reviewed === 'string') {
      await removeRecordingFolder(folder.path);
      return { ...ending, problem: reviewed, fatalError };
    }
    reviewed.warnings.push(...distortionWarnings(reviewed));
    await saveRun(folder, reviewed, { keepsFolder: collection.hasMoreToRecover?.() });
    const problem = failed ? explainEarlyFailure(exitCode, profile) : undefined;
    const { output, run } = folder.manifest;
    const { fallbackReason } = { ...run, ...profile.run };
    return { ...ending, output, problem, fatalError, warnings: reviewed.warnings, fallbackReason };
  } catch (error) {
    const problem =
      error instanceof InputError ? error.message : await explainLostFolder(folder.path);
    if (problem) {
      return { ...ending, problem };
    }
    throw error;
  }
}
