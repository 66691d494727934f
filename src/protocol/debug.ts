/** The attributes of launch.json, and what the debug adapter tells the extension. */
import type { ErrorCode } from '../catalog/errors';
import type { CollectorName } from '../catalog/launchers';
import type { MeasureName } from '../catalog/measures';
import type { TestChoice } from './tests';

export type { CollectorName };

export const DEBUG_TYPE = 'heatline';

/** For the command line and for every launch in the editor. A test holds `package.json` to it. */
export const DEFAULT_COLLECTOR: CollectorName = 'auto';

export const CONSOLES = ['internalConsole', 'integratedTerminal', 'externalTerminal'] as const;
export type ConsoleKind = (typeof CONSOLES)[number];

/** The least and the greatest value of each whole-number attribute. */
export const RANGES = {
  interval: [10, 1_000_000],
  port: [1, 65_535],
  repeat: [1, 100],
  processId: [1, 2 ** 31 - 1],
} as const;

/** `package.json` describes each of these to the user. */
export interface LaunchAttributes {
  request: 'launch';
  name: string;
  program?: string;
  script?: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string | null>;
  port?: number;
  runtimeExecutable?: string;
  runtimeArgs?: string[];
  console?: ConsoleKind;
  collector?: CollectorName;
  measure?: MeasureName[];
  interval?: number;
  events?: string[];
  keepAllTiers?: boolean;
  vtunePath?: string;
  vtuneAnalysis?: string;
  repeat?: number;
  /** Set by Profile Test, and not for launch.json: what to run of the test file in `program`. */
  test?: TestChoice;
}

export interface AttachAttributes {
  request: 'attach';
  name: string;
  processId?: number;
  port?: number;
  address?: string;
  measure?: MeasureName[];
  interval?: number;
}

export type Attributes = LaunchAttributes | AttachAttributes;

/** A custom request. Unlike `disconnect`, it leaves the adapter alive until the run is saved. */
export const STOP_REQUEST = 'heatlineStop';
/** A custom event, with `RecordingStarted` as its body. It comes once for each repeated run. */
export const STARTED_EVENT = 'heatlineStarted';
/** A custom event, with `Outcome` as its body. It comes once, even if nothing could start. */
export const ENDED_EVENT = 'heatlineEnded';

export interface RecordingStarted {
  /** Holds the samples so far. */
  folder: string;
  /** The recorder outlives the adapter, if need be, to save the run. */
  recorderPid: number;
  /** From 1. The run is saved as `runFileName(runNumber)` in the adapter's folder. */
  runNumber: number;
}

export interface Outcome {
  /** Absent if the program never ran. */
  exitCode?: number;
  stopped: boolean;
  /** What went wrong, fit to show. */
  problem?: string;
  /** Which kind of problem it is, if that bears on the way out. */
  code?: ErrorCode;
  /** What ended a program that failed, if that is known for sure. */
  errorLine?: string;
}

export function runFileName(runNumber: number): string {
  return `${runNumber}.heatline`;
}
