/**
 * The one model that every collector and file format fills and every view reads.
 * Tables are columns: row `i` of a table is element `i` of each of its arrays.
 * Lines and columns are 1-based; times are milliseconds.
 */

export type ScriptIndex = number;
export type FunctionIndex = number;
export type FrameIndex = number;
export type StackIndex = number;
export type ThreadIndex = number;
export type MetricIndex = number;
export type CodeIndex = number;

/** In an index column: no row. */
export const NONE = -1;
/** In a line or column column: not known. */
export const UNKNOWN_POSITION = 0;

export interface Profile {
  run: RunInfo;
  knows: Knowledge;
  /** Whole sentences for the user about what is missing or doubtful. */
  warnings: string[];
  /** The first is the one shown unless the user picks another. */
  metrics: Metric[];
  /** On the samples' clock. Users see times counted from `startTime`. */
  startTime: number;
  endTime: number;
  scripts: Script[];
  /** Source maps and original sources as they were during the run, by URL. */
  capturedFiles: Map<string, string>;
  functions: FunctionTable;
  frames: FrameTable;
  stacks: StackTable;
  threads: Thread[];
  regions: Region[];
  deopts: Deopt[];
  codes: MachineCode[];
}

export interface RunInfo {
  title?: string;
  /** Absent in a profile that another tool made. */
  collector?: string;
  command?: string[];
  cwd?: string;
  nodeVersion?: string;
  nodeFlags?: string[];
  platform?: string;
  /** ISO 8601. */
  startedAt?: string;
  intervalMicroseconds?: number;
  exitCode?: number;
  /** What the collector keeps beside the run, such as VTune's result folder. */
  resultFolder?: string;
}

/**
 * Where a profile can place a sample, from the weakest to the strongest:
 * - `function`: no lines.
 * - `line-totals`: line counts per call node. They are dealt out to that node's samples, so sums
 *   are exact, but the time at which a line ran is an estimate.
 * - `leaf`: the innermost frame of each sample has its own position.
 * - `every-frame`: callers have one too, which gives total time per line.
 */
export const POSITION_LEVELS = ['function', 'line-totals', 'leaf', 'every-frame'] as const;
export type PositionLevel = (typeof POSITION_LEVELS)[number];

export interface Knowledge {
  positions: PositionLevel;
  time: boolean;
  stacks: boolean;
  /** False for a report that gives only sums. */
  sampleCounts: boolean;
  vmStates: boolean;
  /** Whether deoptimisations were watched for, so that an empty list means there were none. */
  deopts: boolean;
  /** True once `sources/` has turned the positions that ran into those of the original files. */
  originalPositions: boolean;
}

export interface Metric {
  name: string;
  unit: 'ms' | 'count' | 'bytes';
  /** Each sample belongs to one event, as in perf: where its value is 0, it is not counted. */
  separateSamples?: boolean;
}

export const TIME_METRIC: Metric = { name: 'time', unit: 'ms' };

export interface Script {
  /** As the profiler gave it. Empty for code without a name, such as `eval`. */
  url: string;
  /** The text that ran. Absent if the run did not keep it. */
  text?: string;
  /** As written in the script: relative to `url`, or a `data:` URL. */
  sourceMapUrl?: string;
  /** Set by `sources/`: the path that users see, or a name such as `node:fs`. */
  file?: string;
  /** Set by `sources/` if the file exists on this machine. */
  localPath?: string;
  /** Set by `sources/` in place of `localPath` if several files match equally well. */
  candidates?: string[];
}

export enum FunctionKind {
  JavaScript,
  WebAssembly,
  /** A builtin, a binding, a regular expression or C++. */
  Native,
  GarbageCollector,
  Idle,
  /** The VM was busy with no JavaScript on the stack: V8's `(program)`. */
  Program,
}

export interface FunctionTable {
  length: number;
  /** Empty for an anonymous function until `sources/` names it. */
  name: string[];
  /** Set by `sources/`: the names of the functions and classes around it, joined by ` > `. */
  scope: string[];
  kind: Uint8Array;
  script: Int32Array;
  line: Int32Array;
  column: Int32Array;
  /** Set by `sources/`. */
  endLine: Int32Array;
}

export enum Tier {
  Unknown,
  Ignition,
  Sparkplug,
  Maglev,
  TurboFan,
}

/** Why a frame has no line. */
export enum LineGap {
  /** It has one, or the profile simply does not give it. */
  None,
  InlinedCode,
  MinifiedCode,
  NoPositionTable,
  NotInSourceMap,
  /** In a builtin without a frame, such as an inline cache, which hides where it was called. */
  FramelessBuiltin,
}

/** A position in a function. Inlined calls are ordinary frames. */
export interface FrameTable {
  length: number;
  function: Int32Array;
  line: Int32Array;
  column: Int32Array;
  tier: Uint8Array;
  lineGap: Uint8Array;
}

/**
 * A frame and the stack that called it. A parent comes before its children, and an outermost
 * frame has the parent `NONE`: there is no `(root)`. Two rows may be equal.
 */
export interface StackTable {
  length: number;
  frame: Int32Array;
  parent: Int32Array;
}

export enum VmState {
  JavaScript,
  GarbageCollection,
  Parsing,
  Compiling,
  External,
  Idle,
  Other,
}

/** Sorted by time. A column is `null` if the profile does not have it. */
export interface SampleTable {
  length: number;
  /** Never `NONE`: a sample without JavaScript has a frame such as `(program)`. */
  stack: Int32Array;
  time: Float64Array | null;
  /** How many samples a row stands for, in formats that add them up. `null` means one each. */
  count: Float64Array | null;
  /** A column for each of `Profile.metrics`. */
  values: (Float64Array | null)[];
  state: Uint8Array | null;
  /** The C++ function that JavaScript had called into, or `NONE`. It is not part of the stack. */
  entryPoint: Int32Array | null;
  /** The row of `Profile.codes` that was running, or `NONE`, and the byte offset in it. */
  code: Int32Array | null;
  codeOffset: Int32Array | null;
}

export interface ThreadInfo {
  /** Such as `main` or `worker 1`. */
  name: string;
  /** Such as `server.js`. */
  process?: string;
  pid?: number;
}

export interface Thread extends ThreadInfo {
  samples: SampleTable;
}

/** A `console.profile(title)` span. It has its own samples, which no other view adds in. */
export interface Region {
  title: string;
  thread: ThreadIndex;
  samples: SampleTable;
}

export interface Deopt {
  frame: FrameIndex;
  thread: ThreadIndex;
  time: number;
  /** V8's own words, such as `wrong map`. */
  reason: string;
}

/** One compiled version of a function. */
export interface MachineCode {
  function: FunctionIndex;
  tier: Tier;
  architecture: string;
  address: number;
  bytes: Uint8Array;
  /** Ascending. The code from each offset up to the next came from that frame, or from `NONE`. */
  ranges: { offset: number; frame: FrameIndex }[];
}
