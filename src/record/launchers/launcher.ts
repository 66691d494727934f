import type { MeasureName } from '../../catalog/measures';
import type { Profile } from '../../model/profile';
import type { Progress } from '../../model/progress';

export const DEFAULT_INTERVAL_MICROSECONDS = 1000;

/** Where a program starts. Without `cwd`, in the current folder. */
export interface Surroundings {
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

export interface Invocation extends Surroundings {
  /** The program and its arguments. No shell reads them. */
  command: string[];
  cwd: string;
}

export interface RecordingOptions {
  intervalMicroseconds: number;
  /** perf: the events to sample. */
  events?: string[];
  /** precise, perf and vtune: leave on the compiler tiers that have no position table. */
  keepAllTiers?: boolean;
  /** vtune: the executable, if it is not in a usual place. */
  vtunePath?: string;
  /** vtune: `hotspots` or a hardware analysis. */
  vtuneAnalysis?: string;
}

export interface LaunchContext extends Progress {
  program: Invocation;
  options: RecordingOptions;
  /** The probes to run. `catalog/` has checked that this launcher can. */
  measures: MeasureName[];
  /** `auto` chose this launcher, so it leaves to the inspector any process that it would serve badly. */
  isAuto: boolean;
  /** The recording's own folder. It is removed once the run is saved. */
  folder: string;
  /** Where the run will be saved. */
  output: string;
}

export interface Collection {
  /** What to start in place of the user's command. */
  invocation: Invocation;
  /**
   * The invocation is a tool that runs the program and ends by itself once the program has.
   * Stop then signals only the processes under it, so that it can finish its files.
   */
  wrapsProgram?: boolean;
  /** Called with the id of the invocation's process, as soon as it has one. */
  started?(pid: number): void;
  /** Called on Stop, before the program is signalled, so that no sample is lost. */
  flush?(): Promise<void>;
  /** Called after the program has ended. */
  collect(progress: Progress): Promise<Profile>;
  /** Whether `collect` could not read all of the folder yet, which is then kept for recovery. */
  hasMoreToRecover?(): boolean;
}

/** How a program is started and V8 is reached. `catalog/launchers.ts` says what each can do. */
export interface Launcher {
  /** Why `auto` must not take it for this command, as a clause to follow "because". */
  findObstacle?(program: Invocation): string | undefined;
  /** Throws an `InputError` if it cannot run here. */
  prepare(context: LaunchContext): Promise<Collection>;
  /** Reads the folder of a recording whose recorder died, if `openRecording` cannot. */
  recover?(folder: string, progress: Progress, measures: MeasureName[]): Promise<Profile>;
}

export const NOTHING_SAMPLED =
  'No Node.js process was sampled: the command started none, or ended it at once.';
