/** The attributes of launch.json, and what the debug adapter tells the extension. */
import type { CollectorName } from '../record/collector';

export type { CollectorName };

export const DEBUG_TYPE = 'heatline';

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
  interval?: number;
  events?: string[];
  keepAllTiers?: boolean;
  vtunePath?: string;
  vtuneAnalysis?: string;
  repeat?: number;
}

export interface AttachAttributes {
  request: 'attach';
  name: string;
  processId?: number;
  port?: number;
  address?: string;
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
  /** The error that the program printed, if its output passed through the adapter. */
  errorLine?: string;
  /** The problem is with the chosen collector, so another may work. */
  collectorFailed?: boolean;
}

export function runFileName(runNumber: number): string {
  return `${runNumber}.heatline`;
}
