/** A profile that has been started. */
export interface ProfilingHandle {
  /** Unique in this thread. The finished profile has the same. */
  readonly id: number;
  readonly title: string | undefined;
  /** The same as `stopProfiling(handle)`. */
  stop(): CpuProfile | undefined;
}

/** A finished profile. */
export interface CpuProfile {
  readonly id: number;
  readonly title: string | undefined;
  readonly durationMs: number;
  /** Idle samples included. */
  readonly sampleCount: number;
  /** The outermost functions, each with what it called as its children. */
  topDown(): Promise<CallNode[]>;
  /** The functions that were running, each with its callers as its children. */
  bottomUp(): Promise<CallNode[]>;
  /** Writes a `.heatline` run, or by the path's ending a `.cpuprofile` or a `.pprof` file. */
  save(path: string): Promise<void>;
}

/** A function at one place in a call tree. Places are in the original source, counted from 1. */
export interface CallNode {
  name: string;
  /** `null` for native code. */
  file: string | null;
  line: number | null;
  selfMs: number;
  totalMs: number;
  selfSamples: number;
  totalSamples: number;
  /** Where the self samples fell, in order of line. Those with no known line are left out. */
  lines: LineCount[];
  /** The hottest first. */
  readonly children: CallNode[];
}

export interface LineCount {
  line: number;
  samples: number;
}
