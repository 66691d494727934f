import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';

export const COLLECTOR_NAMES = ['inspector', 'precise', 'perf', 'vtune'] as const;
export type CollectorName = (typeof COLLECTOR_NAMES)[number];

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

export interface CollectorOptions {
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

export interface CollectorContext extends Progress {
  program: Invocation;
  options: CollectorOptions;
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
}

export interface Collector {
  /** Throws an `InputError` if this collector cannot run here. */
  prepare(context: CollectorContext): Promise<Collection>;
  /** Reads the folder of a recording whose recorder died, if `openRecording` cannot. */
  recover?(folder: string, progress: Progress): Promise<Profile>;
}
